package io.reachbench.p4.compiler.analysis;

import io.reachbench.p4.compiler.analysis.RegisterAccesses.Access;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.Stage;
import io.reachbench.p4.compiler.lowering.LoweredProgram;
import io.reachbench.p4.compiler.syntax.Limits;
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
 * registers that every path follows. This builds that order from the paths, and warns of each access that would close a
 * cycle in it.
 */
public final class RegisterOrderCheck {
    private final ProgramDescriptor descriptor;
    private final List<String> warnings = new ArrayList<>();
    private final Set<Integer> warned = new HashSet<>();
    /** For each register, an access to every register that some path accesses later. */
    private final Map<Integer, Map<Integer, Access>> later = new HashMap<>();

    private long work;

    private static final class TooMuchWork extends RuntimeException {}

    private RegisterOrderCheck(ProgramDescriptor descriptor) {
        this.descriptor = descriptor;
    }

    public static List<String> check(LoweredProgram program) {
        RegisterOrderCheck order = new RegisterOrderCheck(program.descriptor());
        if (program.descriptor().arrays().stream()
                .noneMatch(cells -> cells.kind() == ProgramDescriptor.Cells.Kind.REGISTER)) {
            return List.of();
        }
        try {
            Map<Integer, Access> inIngress = new HashMap<>();
            for (Access access : order.control(program.stage(Stage.INGRESS))) {
                inIngress.putIfAbsent(access.register(), access);
            }
            for (Access access : order.control(program.stage(Stage.EGRESS))) {
                Access other = inIngress.get(access.register());
                if (other != null) {
                    order.warn(access, "in egress, and also in ingress at " + other.place());
                }
            }
        } catch (TooMuchWork e) {
            order.warnings.add(
                    "warning: the program is too large for the order of its registers to be checked in full");
        }
        return List.copyOf(order.warnings);
    }

    private List<Access> control(List<Stmt> body) {
        List<Access> accesses = RegisterAccesses.of(body, this::countWork);
        for (Access access : accesses) {
            access.earlier().stream().forEach(earlier -> follow(accesses.get(earlier), access, accesses));
        }
        return accesses;
    }

    private void follow(Access first, Access second, List<Access> accesses) {
        Map<Integer, Access> known = later.computeIfAbsent(first.register(), unused -> new TreeMap<>());
        if (first.register() == second.register()
                || known.containsKey(second.register())
                || warned.contains(second.register())) {
            return;
        }
        PathConditions path = first.facts().and(second.facts());
        if (!possible(path)) {
            return;
        }
        Access opposite = reach(second.register(), first.register());
        if (opposite == null) {
            known.put(second.register(), second);
            return;
        }
        boolean again = first.earlier().stream()
                .mapToObj(accesses::get)
                .anyMatch(before -> before.register() == second.register() && possible(path.and(before.facts())));
        String after = "after " + name(first) + " (" + first.place() + ")";
        warn(second, again ? "again " + after : after + ", but other paths need it earlier (" + opposite.place() + ")");
    }

    /** The access to {@code to} that ends a chain of registers from {@code from}, if the order so far has one. */
    private @Nullable Access reach(int from, int to) {
        Set<Integer> seen = new HashSet<>();
        Queue<Integer> queue = new ArrayDeque<>(List.of(from));
        while (!queue.isEmpty()) {
            Map<Integer, Access> next = later.getOrDefault(queue.remove(), Map.of());
            countWork(next.size());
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
        countWork((long) path.all().size() * path.all().size());
        return path.possible();
    }

    private void countWork(long steps) {
        work += steps;
        if (work > Limits.ORDER_CHECK_STEPS) {
            throw new TooMuchWork();
        }
    }

    private void warn(Access access, String how) {
        if (warned.add(access.register())) {
            warnings.add(access.place() + ": warning: register " + name(access) + " is touched " + how);
        }
    }

    private String name(Access access) {
        return descriptor.arrays().get(access.register()).name();
    }
}
