package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.Ir.Stmt;
import io.reachbench.p4.compiler.RegisterAccesses.Touch;
import io.reachbench.p4.runtime.ProgramDescriptor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * In hardware a register lives in one stage, and a packet passes each stage once. So there must be one order of the
 * registers that every path follows. This builds that order from the paths, and warns of each touch that would close a
 * cycle in it.
 */
final class RegisterOrder {
    private final ProgramDescriptor blueprint;
    private final List<String> warnings = new ArrayList<>();
    private final Set<Integer> warned = new HashSet<>();
    /** For each register, a touch of every register that some path touches later. */
    private final Map<Integer, Map<Integer, Touch>> later = new HashMap<>();

    private long work;

    private static final class TooMuchWork extends RuntimeException {}

    private RegisterOrder(ProgramDescriptor blueprint) {
        this.blueprint = blueprint;
    }

    static List<String> check(ProgramDescriptor blueprint, Map<String, List<Stmt>> stages) {
        RegisterOrder order = new RegisterOrder(blueprint);
        if (blueprint.arrays().stream().allMatch(ProgramDescriptor.Cells::counter)) {
            return List.of();
        }
        try {
            Map<Integer, Touch> inIngress = new HashMap<>();
            for (Touch touch : order.control(stages.getOrDefault("ingress", List.of()))) {
                inIngress.putIfAbsent(touch.register(), touch);
            }
            for (Touch touch : order.control(stages.getOrDefault("egress", List.of()))) {
                Touch other = inIngress.get(touch.register());
                if (other != null) {
                    order.warn(touch, "in egress, and also in ingress at " + other.place());
                }
            }
        } catch (TooMuchWork e) {
            order.warnings.add(
                    "warning: the program is too large for the order of its registers to be checked in full");
        }
        return List.copyOf(order.warnings);
    }

    private List<Touch> control(List<Stmt> body) {
        List<Touch> touches = RegisterAccesses.of(body, blueprint.tables(), this::spend);
        for (Touch touch : touches) {
            touch.earlier().stream().forEach(earlier -> follow(touches.get(earlier), touch, touches));
        }
        return touches;
    }

    private void follow(Touch first, Touch second, List<Touch> touches) {
        Map<Integer, Touch> known = later.computeIfAbsent(first.register(), unused -> new TreeMap<>());
        if (first.register() == second.register()
                || known.containsKey(second.register())
                || warned.contains(second.register())) {
            return;
        }
        PathConditions path = first.facts().and(second.facts());
        if (!possible(path)) {
            return;
        }
        Touch opposite = reach(second.register(), first.register());
        if (opposite == null) {
            known.put(second.register(), second);
            return;
        }
        boolean again = first.earlier().stream()
                .mapToObj(touches::get)
                .anyMatch(before -> before.register() == second.register() && possible(path.and(before.facts())));
        String after = "after " + name(first) + " (" + first.place() + ")";
        warn(second, again ? "again " + after : after + ", but other paths need it earlier (" + opposite.place() + ")");
    }

    /** The touch of {@code to} that ends a chain of registers from {@code from}, if the order so far has one. */
    private @Nullable Touch reach(int from, int to) {
        Set<Integer> seen = new HashSet<>();
        Queue<Integer> queue = new ArrayDeque<>(List.of(from));
        while (!queue.isEmpty()) {
            Map<Integer, Touch> next = later.getOrDefault(queue.remove(), Map.of());
            spend(next.size());
            if (next.containsKey(to)) {
                return next.get(to);
            }
            for (int register : next.keySet()) {
                if (seen.add(register)) {
                    queue.add(register);
                }
            }
        }
        return null;
    }

    private boolean possible(PathConditions path) {
        spend((long) path.all().size() * path.all().size());
        return path.possible();
    }

    private void spend(long steps) {
        work += steps;
        if (work > Limits.ORDER_CHECK_STEPS) {
            throw new TooMuchWork();
        }
    }

    private void warn(Touch touch, String how) {
        if (warned.add(touch.register())) {
            warnings.add(touch.place() + ": warning: register " + name(touch) + " is touched " + how);
        }
    }

    private String name(Touch touch) {
        return blueprint.arrays().get(touch.register()).name();
    }
}
