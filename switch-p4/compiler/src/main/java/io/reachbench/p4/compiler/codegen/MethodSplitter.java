package io.reachbench.p4.compiler.codegen;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Splits code into methods, because HotSpot never compiles a method of more than 8,000 bytes. */
final class MethodSplitter {
    /** The most that a list of statements weighs. A method may hold one {@code If} with two such lists. */
    private static final int MAX_WEIGHT = 400;

    private final Map<String, List<Stmt>> methods = new LinkedHashMap<>();

    Map<String, List<Stmt>> methods() {
        return methods;
    }

    /** Makes a method of the statements, and more methods of their parts if need be. Returns its name. */
    String add(String name, List<Stmt> body) {
        return outline(name, fit(name, body)).method();
    }

    private List<Stmt> fit(String name, List<Stmt> body) {
        List<Stmt> fitted = new ArrayList<>();
        for (Stmt statement : body) {
            fitted.add(Ir.mapBodies(statement, nested -> fit(name, nested)));
        }
        while (weight(fitted) > MAX_WEIGHT) {
            fitted = split(name, fitted);
        }
        return fitted;
    }

    private List<Stmt> split(String name, List<Stmt> body) {
        List<Stmt> calls = new ArrayList<>();
        int start = 0;
        int weight = 0;
        for (int i = 0; i < body.size(); i++) {
            int next = weight(body.get(i));
            if (i > start && weight + next > MAX_WEIGHT) {
                calls.add(outline(name, body.subList(start, i)));
                start = i;
                weight = 0;
            }
            weight += next;
        }
        calls.add(outline(name, body.subList(start, body.size())));
        return calls;
    }

    private Ir.Outlined outline(String name, List<Stmt> body) {
        String method = name + methods.size();
        methods.put(method, body);
        return new Ir.Outlined(method, leaves(body));
    }

    /** The labels that the statements leave but do not contain. */
    private static Set<Integer> leaves(List<Stmt> body) {
        Set<Integer> labels = new TreeSet<>();
        for (Stmt statement : body) {
            if (statement instanceof Ir.Leave leave) {
                labels.add(leave.label());
            } else if (statement instanceof Ir.Outlined outlined) {
                labels.addAll(outlined.leaves());
            } else if (statement instanceof Ir.If branch) {
                labels.addAll(leaves(branch.yes()));
                labels.addAll(leaves(branch.no()));
            } else if (statement instanceof Ir.Block block) {
                labels.addAll(leaves(block.body()));
                labels.remove(block.label());
            }
        }
        return labels;
    }

    private static int weight(List<Stmt> body) {
        int weight = 0;
        for (Stmt statement : body) {
            weight += weight(statement);
        }
        return weight;
    }

    private static int weight(Stmt statement) {
        if (statement instanceof Ir.Store store) {
            return 1 + Ir.weight(store.address()) + Ir.weight(store.value());
        } else if (statement instanceof Ir.Run run) {
            return Ir.weight(run.call());
        } else if (statement instanceof Ir.If branch) {
            return 2 + Ir.weight(branch.condition()) + weight(branch.yes()) + weight(branch.no());
        } else if (statement instanceof Ir.Block block) {
            return 1 + weight(block.body());
        }
        return statement instanceof Ir.Outlined ? 10 : 1;
    }
}
