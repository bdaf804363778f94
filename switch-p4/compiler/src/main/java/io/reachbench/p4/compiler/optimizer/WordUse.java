package io.reachbench.p4.compiler.optimizer;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What some code does with the words at fixed addresses. */
public final class WordUse {
    public final BitSet used = new BitSet();
    public final BitSet written = new BitSet();
    /** Words whose address is passed to a call. */
    public final BitSet passed = new BitSet();

    private final Map<Integer, Integer> loads = new HashMap<>();

    /** Looks into the body of a transfer only if {@code transfers} accepts it. */
    public WordUse add(List<Stmt> body, Predicate<Ir.Transfer> transfers) {
        for (Stmt statement : body) {
            if (statement instanceof Ir.Store store && store.address() instanceof Ir.Const address) {
                used.set((int) address.value());
                written.set((int) address.value());
            }
            IrTree.forEachExpr(statement, this::add);
            if (!(statement instanceof Ir.Transfer transfer) || transfers.test(transfer)) {
                IrTree.bodies(statement).forEach(nested -> add(nested, transfers));
            }
        }
        return this;
    }

    private void add(Ir.Expr expr) {
        if (expr instanceof Ir.Load load && load.address() instanceof Ir.Const address) {
            used.set((int) address.value());
            loads.merge((int) address.value(), 1, Integer::sum);
        } else if (expr instanceof Ir.Span span && span.address() instanceof Ir.Const address) {
            int first = (int) address.value();
            used.set(first, first + span.words());
            passed.set(first, first + span.words());
            if (span.written()) {
                written.set(first, first + span.words());
            }
        }
    }

    /** The number of places that load a word. */
    int loads(int address) {
        return loads.getOrDefault(address, 0);
    }
}
