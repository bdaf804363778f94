package io.reachbench.p4.compiler.optimizer;

import static java.util.Objects.requireNonNull;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Propagates constants through a method's locals, and removes the branches and stores that this leaves dead. The JIT
 * compiler would do so too, but only for a method that is small enough.
 */
final class ConstantLocals {
    private final Map<Integer, Map<Integer, Expr>> knownOnLeaving = new HashMap<>();
    /** Null where no path arrives. */
    private @Nullable Map<Integer, Expr> known = new HashMap<>();

    private ConstantLocals() {}

    static List<Stmt> simplify(List<Stmt> method) {
        List<Stmt> folded = new ConstantLocals().fold(method);
        BitSet read = new BitSet();
        IrTree.forEachStatement(
                folded,
                statement -> IrTree.forEachExpr(statement, expr -> {
                    if (expr instanceof Ir.Local local) {
                        read.set(local.number());
                    }
                }));
        return withoutDeadStores(folded, read);
    }

    private List<Stmt> fold(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (int i = 0; i < body.size() && known != null; i++) {
            fold(body.get(i), known, result);
        }
        return result;
    }

    private void fold(Stmt original, Map<Integer, Expr> values, List<Stmt> result) {
        Stmt statement = IrTree.mapLoads(
                original, leaf -> leaf instanceof Ir.Local local ? values.getOrDefault(local.number(), leaf) : leaf);
        if (statement instanceof Ir.If branch && branch.condition() instanceof Ir.Const truth) {
            result.addAll(fold(truth.value() != 0 ? branch.yes() : branch.no()));
        } else if (statement instanceof Ir.If branch) {
            known = new HashMap<>(values);
            List<Stmt> yes = fold(branch.yes());
            Map<Integer, Expr> afterYes = known;
            known = values;
            result.add(new Ir.If(branch.condition(), yes, fold(branch.no())));
            known = common(known, afterYes);
        } else if (statement instanceof Ir.Block block) {
            result.add(fold(block, values));
        } else if (statement instanceof Ir.SetLocal set) {
            if (!set.value().equals(values.remove(set.number()))) {
                result.add(set);
            }
            if (set.value() instanceof Ir.Const) {
                values.put(set.number(), set.value());
            }
        } else {
            result.add(statement);
            if (statement instanceof Ir.Outlined outlined) {
                outlined.leaves().forEach(label -> leave(label, values));
            } else if (statement instanceof Ir.Leave leave) {
                leave(leave.label(), values);
                known = null;
            }
        }
    }

    private Stmt fold(Ir.Block block, Map<Integer, Expr> values) {
        if (block.repeats()) {
            IrTree.forEachStatement(block.body(), inner -> {
                if (inner instanceof Ir.SetLocal set) {
                    values.remove(set.number());
                }
            });
        }
        List<Stmt> body = fold(block.body());
        known = common(block.repeats() ? null : known, knownOnLeaving.remove(block.label()));
        return new Ir.Block(block.label(), block.repeats(), body);
    }

    private void leave(int label, Map<Integer, Expr> values) {
        knownOnLeaving.put(label, requireNonNull(common(new HashMap<>(values), knownOnLeaving.get(label))));
    }

    /** Changes its first argument. */
    private static @Nullable Map<Integer, Expr> common(
            @Nullable Map<Integer, Expr> first, @Nullable Map<Integer, Expr> second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        first.entrySet().retainAll(second.entrySet());
        return first;
    }

    private static List<Stmt> withoutDeadStores(List<Stmt> body, BitSet read) {
        return body.stream()
                .filter(statement ->
                        !(statement instanceof Ir.SetLocal set) || read.get(set.number()) || hasCall(set.value()))
                .map(statement -> IrTree.mapBodies(statement, nested -> withoutDeadStores(nested, read)))
                .filter(statement -> !(statement instanceof Ir.If branch
                        && branch.yes().isEmpty()
                        && branch.no().isEmpty()))
                .toList();
    }

    private static boolean hasCall(Expr expr) {
        return expr instanceof Ir.Call || IrTree.operands(expr).stream().anyMatch(ConstantLocals::hasCall);
    }
}
