package io.reachbench.p4.compiler.optimizer;

import static java.util.Objects.requireNonNull;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.runtime.Intrinsic;
import io.reachbench.p4.runtime.Stages;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Moves words from memory to JVM locals, in the methods that one entry point was split into. A word moves if one method
 * alone uses it, at a fixed address, and no call is given that address.
 */
public final class LocalWords {
    private static final int MAX_UNROLLED_CLEAR = 12;

    private final BitSet travelling = new BitSet();
    private final BitSet indexed;
    private final BitSet buffered;
    private final int headersEnd;

    /** @param buffered as {@link InPlaceHeaders#bufferedWords} gives them */
    public LocalWords(int headersEnd, BitSet indexed, BitSet buffered) {
        this.headersEnd = headersEnd;
        this.indexed = indexed;
        this.buffered = buffered;
        travelling.set(0, headersEnd);
        travelling.clear(Intrinsic.FRAME_END, Intrinsic.WORDS);
    }

    /**
     * Rewrites the methods. The words that travel with a packet move only in the entry point itself, and only if the
     * packet is {@code arriving}: then they start as zero, and are stored if the runtime is to take over.
     */
    public Map<String, List<Stmt>> rewrite(String entry, Map<String, List<Stmt>> methods, boolean arriving) {
        Map<String, WordUse> uses = new HashMap<>();
        BitSet seen = new BitSet();
        BitSet inMemory = (BitSet) indexed.clone();
        inMemory.set(Intrinsic.FRAME_END, Intrinsic.WORDS);
        BitSet written = (BitSet) indexed.clone();
        methods.forEach((name, body) -> {
            WordUse use = new WordUse().add(body, transfer -> true);
            uses.put(name, use);
            inMemory.or(use.passed);
            inMemory.or(both(seen, use.used));
            if (!arriving || !name.equals(entry)) {
                inMemory.or(both(travelling, use.used));
            }
            seen.or(use.used);
            written.or(use.written);
        });
        Map<String, List<Stmt>> result = new LinkedHashMap<>();
        methods.forEach((name, body) -> {
            WordUse use = requireNonNull(uses.get(name));
            BitSet moved = without(use.used, inMemory);
            BitSet unset = both(moved, new UnsetWords(body).read);
            List<Stmt> code = new ArrayList<>();
            if (!name.equals(entry)) {
                // A method that runs in a loop may read what it wrote the last time.
                result.put(name, ConstantLocals.simplify(toLocals(body, numbers(without(moved, unset), use))));
                return;
            }
            Map<Integer, Integer> numbers = numbers(moved, use);
            BitSet stored = arriving ? both(both(moved, travelling), use.written) : new BitSet();
            unset.or(stored);
            unset.stream().forEach(word -> code.add(new Ir.SetLocal(requireNonNull(numbers.get(word)), Ir.ZERO)));
            if (arriving) {
                code.addAll(clear(without(both(both(written, inMemory), travelling), buffered)));
            }
            code.addAll(toLocals(body, numbers));
            code.add(storeIfUnfinished(stored, numbers));
            result.put(name, ConstantLocals.simplify(code));
        });
        return result;
    }

    /** The runtime clears memory only after a packet that it took over. */
    private List<Stmt> clear(BitSet words) {
        if (words.cardinality() <= MAX_UNROLLED_CLEAR) {
            return words.stream().mapToObj(word -> Ir.store(word, Ir.ZERO)).toList();
        }
        return List.of(
                Ir.run("clear", Ir.ZERO, Ir.of(Intrinsic.FRAME_END)),
                Ir.run("clear", Ir.of(Intrinsic.WORDS), Ir.of(headersEnd - Intrinsic.WORDS)));
    }

    private static Stmt storeIfUnfinished(BitSet words, Map<Integer, Integer> numbers) {
        return new Ir.If(
                Ir.op(Ir.Op.LESS, Ir.of(Stages.DROPPED), Ir.load(Intrinsic.OUTCOME)),
                words.stream()
                        .mapToObj(word -> Ir.store(word, new Ir.Local(requireNonNull(numbers.get(word)))))
                        .toList(),
                List.of());
    }

    /** The most used come first, because the first 256 slots have shorter instructions. */
    private static Map<Integer, Integer> numbers(BitSet words, WordUse use) {
        Map<Integer, Integer> numbers = new HashMap<>();
        words.stream()
                .boxed()
                .sorted(Comparator.comparingInt(word -> -use.loads(word)))
                .forEach(word -> numbers.put(word, numbers.size()));
        return numbers;
    }

    private static List<Stmt> toLocals(List<Stmt> body, Map<Integer, Integer> numbers) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            Stmt statement = IrTree.mapLoads(original, load -> {
                Integer number = numbers.get(IrTree.loaded(load));
                return number == null ? load : new Ir.Local(number);
            });
            Integer local = statement instanceof Ir.Store store ? numbers.get(IrTree.fixed(store.address())) : null;
            if (local != null) {
                result.add(new Ir.SetLocal(local, ((Ir.Store) statement).value()));
            } else {
                result.add(IrTree.mapBodies(statement, nested -> toLocals(nested, numbers)));
            }
        }
        return result;
    }

    private static BitSet both(BitSet first, BitSet second) {
        BitSet result = (BitSet) first.clone();
        result.and(second);
        return result;
    }

    private static BitSet without(BitSet first, BitSet second) {
        BitSet result = (BitSet) first.clone();
        result.andNot(second);
        return result;
    }

    /** Finds the words that some path through a method reads before it has written them. */
    private static final class UnsetWords {
        final BitSet read = new BitSet();
        private final Map<Integer, BitSet> setOnLeaving = new HashMap<>();

        UnsetWords(List<Stmt> body) {
            walk(body, new BitSet());
        }

        /** Returns the words that are set at the end, or null if no path gets there. */
        private @Nullable BitSet walk(List<Stmt> body, BitSet atStart) {
            BitSet set = (BitSet) atStart.clone();
            for (int i = 0; i < body.size() && set != null; i++) {
                set = step(body.get(i), set);
            }
            return set;
        }

        private @Nullable BitSet step(Stmt statement, BitSet set) {
            IrTree.forEachExpr(statement, expr -> {
                if (expr instanceof Ir.Load load
                        && load.address() instanceof Ir.Const word
                        && !set.get((int) word.value())) {
                    read.set((int) word.value());
                }
            });
            if (statement instanceof Ir.Store store && store.address() instanceof Ir.Const word) {
                set.set((int) word.value());
            } else if (statement instanceof Ir.If branch) {
                return join(walk(branch.yes(), set), walk(branch.no(), set));
            } else if (statement instanceof Ir.Block block) {
                return join(walk(block.body(), set), setOnLeaving.remove(block.label()));
            } else if (statement instanceof Ir.Outlined outlined) {
                outlined.leaves().forEach(label -> setOnLeaving.merge(label, (BitSet) set.clone(), LocalWords::both));
            } else if (statement instanceof Ir.Leave leave) {
                setOnLeaving.merge(leave.label(), set, LocalWords::both);
                return null;
            }
            return set;
        }

        private static @Nullable BitSet join(@Nullable BitSet first, @Nullable BitSet second) {
            if (first == null || second == null) {
                return first == null ? second : first;
            }
            return both(first, second);
        }
    }
}
