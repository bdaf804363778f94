package io.reachbench.p4.compiler.codegen;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Splits code into methods, because HotSpot never compiles a method of more than 8,000 bytes. */
final class MethodSplitter {
    /** The most that a list of statements weighs. A method may hold one {@code If} with two such lists. */
    private final int maxWeight;

    private final Map<String, List<Stmt>> methods = new LinkedHashMap<>();

    private MethodSplitter(int maxWeight) {
        this.maxWeight = maxWeight;
    }

    /** A method with this name, and those that its parts had to be moved to. */
    static Map<String, List<Stmt>> split(String name, List<Stmt> body, int maxWeight) {
        MethodSplitter splitter = new MethodSplitter(maxWeight);
        splitter.methods.put(name, splitter.fit(name, body));
        return splitter.methods;
    }

    private List<Stmt> fit(String name, List<Stmt> body) {
        List<Stmt> fitted = new ArrayList<>();
        for (Stmt statement : body) {
            fitted.add(IrTree.mapBodies(statement, nested -> fit(name, nested)));
        }
        while (weight(fitted) > maxWeight) {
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
            if (i > start && weight + next > maxWeight) {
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
        int weight = statement instanceof Ir.Outlined ? 10 : 1;
        for (Ir.Expr operand : IrTree.operands(statement)) {
            weight += Ir.weight(operand);
        }
        for (List<Stmt> body : IrTree.bodies(statement)) {
            weight += weight(body);
        }
        return weight;
    }
}
