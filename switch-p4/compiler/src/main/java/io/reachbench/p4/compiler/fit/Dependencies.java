package io.reachbench.p4.compiler.fit;

import static java.util.Objects.requireNonNull;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.compiler.ir.Stage;
import io.reachbench.p4.compiler.lowering.LoweredProgram;
import io.reachbench.p4.compiler.optimizer.WordUse;
import io.reachbench.p4.runtime.ProgramDescriptor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows values through ingress and egress, to find the tables and registers that must lie in successive stages, and
 * the registers whose cells are put out whole. Where it is unsure it forgets a dependency, so it never finds too many.
 *
 * <p>What a register puts out reaches the next stage at the earliest. So does what a table's action writes, if it is
 * part of another table's key. A table can decide, in its own stage, whether another runs or what a register is given.
 */
final class Dependencies {
    private final ProgramDescriptor descriptor;
    private final BitSet headerWords = new BitSet();
    private final Map<Integer, Map<Integer, Origin>> leaving = new HashMap<>();

    /** By number, those that some packet uses. */
    final BitSet tables = new BitSet();

    final BitSet registers = new BitSet();
    /** For each register, the words of a cell that are copied unchanged to a header or to another register. */
    final Map<Integer, BitSet> wordsPutOut = new HashMap<>();

    @Nullable
    Step longest;

    /** A table or register, by its kind and name, with its earliest stage and what puts it there. */
    record Step(String object, int stage, @Nullable Step after) {
        boolean isTable() {
            return object.startsWith("table ");
        }

        boolean includes(String other) {
            return Stream.iterate(this, Objects::nonNull, Step::after).anyMatch(step -> step.object.equals(other));
        }
    }

    /** The last step that a word depends on, and the words of register cells of which it may be a plain copy. */
    private record Origin(@Nullable Step step, Set<CellWord> copies) {
        static final Origin NONE = new Origin(null, Set.of());

        Origin or(Origin other) {
            Set<CellWord> both = new HashSet<>(copies);
            both.addAll(other.copies);
            return new Origin(later(step, other.step), both);
        }
    }

    private record CellWord(int register, int word) {}

    Dependencies(LoweredProgram program) {
        descriptor = program.descriptor();
        headerWords.set(descriptor.metadataEnd(), descriptor.headersEnd());
        // The two share the stages, and each starts in the first.
        walk(program.stage(Stage.INGRESS), new HashMap<>(), null);
        walk(program.stage(Stage.EGRESS), new HashMap<>(), null);
    }

    /** Returns false if no path runs off the end. {@code guard} is what the conditions around the statements depend on. */
    private boolean walk(List<Stmt> body, Map<Integer, Origin> words, @Nullable Step guard) {
        for (Stmt statement : body) {
            if (statement instanceof Ir.Store store) {
                assign(words, IrTree.fixed(store.address()), evaluate(store.value(), words, guard));
            } else if (statement instanceof Ir.Run run) {
                call(run.call(), words, guard);
            } else if (statement instanceof Ir.If branch) {
                Step condition = evaluate(branch.condition(), words, guard).step();
                Step inner = later(guard, condition);
                Map<Integer, Origin> yes = new HashMap<>(words);
                boolean yesEnds = walk(branch.yes(), yes, inner);
                boolean noEnds = walk(branch.no(), words, inner);
                if (!join(words, noEnds, yesEnds ? yes : null)) {
                    return false;
                }
                if (yesEnds && noEnds && condition != null) {
                    new WordUse()
                            .add(List.of(branch), transfer -> true).written.stream()
                                    .forEach(word -> words.merge(word, new Origin(condition, Set.of()), Origin::or));
                }
            } else if (statement instanceof Ir.Block block) {
                if (!join(words, walk(block.body(), words, guard), leaving.remove(block.label()))) {
                    return false;
                }
            } else if (statement instanceof Ir.Leave leave) {
                join(words, true, leaving.get(leave.label()));
                leaving.put(leave.label(), new HashMap<>(words));
                return false;
            }
        }
        return true;
    }

    /** Merges another path into {@code words}, whose own path may not have {@code arrived}. Says whether either did. */
    private static boolean join(Map<Integer, Origin> words, boolean arrived, @Nullable Map<Integer, Origin> other) {
        if (other == null) {
            return arrived;
        }
        if (!arrived) {
            words.clear();
        }
        other.forEach((address, origin) -> words.merge(address, origin, (a, b) -> a.equals(b) ? a : a.or(b)));
        return true;
    }

    private void assign(Map<Integer, Origin> words, int address, Origin value) {
        if (address >= 0) {
            words.put(address, value);
            if (headerWords.get(address)) {
                value.copies().forEach(this::putOut);
            }
        }
    }

    private void putOut(CellWord cell) {
        wordsPutOut.computeIfAbsent(cell.register(), unused -> new BitSet()).set(cell.word());
    }

    private Origin evaluate(Expr expr, Map<Integer, Origin> words, @Nullable Step guard) {
        if (expr instanceof Ir.Load load) {
            return words.getOrDefault(IrTree.fixed(load.address()), Origin.NONE);
        } else if (expr instanceof Ir.Call call) {
            return call(call, words, guard);
        }
        Step step = null;
        for (Expr operand : IrTree.operands(expr)) {
            step = later(step, evaluate(operand, words, guard).step());
        }
        return new Origin(step, Set.of());
    }

    private Origin call(Ir.Call call, Map<Integer, Origin> words, @Nullable Step guard) {
        List<Origin> inputs = new ArrayList<>();
        for (Expr argument : call.arguments()) {
            if (!(argument instanceof Ir.Span span)) {
                inputs.add(evaluate(argument, words, guard));
            } else if (!span.written()) {
                addresses(span).forEach(address -> inputs.add(words.getOrDefault(address, Origin.NONE)));
            }
        }
        Step step = inputs.stream()
                .map(Origin::step)
                .filter(Objects::nonNull)
                .max(Comparator.comparingInt(Step::stage))
                .orElse(null);
        String method = call.method();
        int number =
                call.arguments().isEmpty() ? -1 : IrTree.fixed(call.arguments().get(0));
        if (method.equals(Ir.FIND) || method.equals("lookup")) {
            tables.set(number);
            step = place("table " + descriptor.tables().get(number).name(), step, guard);
        } else if (method.contains("Cell")) {
            registers.set(number);
            step = place("register " + descriptor.arrays().get(number).name(), null, later(step, guard));
        }
        if (method.matches("write.*Cell.*")) {
            inputs.stream()
                    .skip(2)
                    .flatMap(input -> input.copies().stream())
                    .filter(cell -> cell.register() != number)
                    .forEach(this::putOut);
        }
        Step result = step;
        IntFunction<Origin> output = word ->
                new Origin(result, method.matches("read.*Cell.*") ? Set.of(new CellWord(number, word)) : Set.of());
        for (Expr argument : call.arguments()) {
            if (argument instanceof Ir.Span span && span.written()) {
                int[] written = addresses(span).toArray();
                for (int i = 0; i < written.length; i++) {
                    // A copy's source may be a stack element that is not known, and then it has given no inputs.
                    boolean copied = method.equals("copy") && inputs.size() > written.length;
                    assign(words, written[i], copied ? inputs.get(i) : output.apply(i));
                }
            }
        }
        return output.apply(0);
    }

    private static IntStream addresses(Ir.Span span) {
        int first = IrTree.fixed(span.address());
        return first < 0 ? IntStream.empty() : IntStream.range(first, first + span.words());
    }

    /** An object comes after its {@code key}, and after what else it {@code needs} unless that is a table. */
    private Step place(String object, @Nullable Step key, @Nullable Step needs) {
        Step step = new Step(object, 1, null);
        if (key != null && !key.includes(object)) {
            step = new Step(object, key.stage() + 1, key);
        }
        if (needs != null && needs.object().equals(object)) {
            step = requireNonNull(later(needs, step));
        } else if (needs != null && !needs.includes(object)) {
            step = requireNonNull(later(step, new Step(object, needs.stage() + (needs.isTable() ? 0 : 1), needs)));
        }
        longest = later(longest, step);
        return step;
    }

    private static @Nullable Step later(@Nullable Step first, @Nullable Step second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        return second.stage() > first.stage() ? second : first;
    }
}
