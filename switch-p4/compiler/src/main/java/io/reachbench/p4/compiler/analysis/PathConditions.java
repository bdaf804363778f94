package io.reachbench.p4.compiler.analysis;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import java.util.ArrayList;
import java.util.List;

/**
 * What the branches taken so far say about a path: that some terms equal, or differ from, constants. It sees through
 * {@code !}, {@code &&} and {@code ||} but knows no arithmetic, so it may call an impossible path possible, and never
 * the reverse.
 */
record PathConditions(List<Fact> all) {
    static final PathConditions NONE = new PathConditions(List.of());

    record Fact(Expr term, long value, boolean equal) {}

    PathConditions and(PathConditions other) {
        List<Fact> both = new ArrayList<>(all);
        both.addAll(other.all);
        return new PathConditions(both);
    }

    /** What is still known where two paths meet. */
    PathConditions or(PathConditions other) {
        return new PathConditions(all.stream().filter(other.all::contains).toList());
    }

    PathConditions assume(Expr condition, boolean truth) {
        if (condition instanceof Ir.Binary test
                && test.op() == Ir.Op.EQUAL
                && test.right() instanceof Ir.Const constant) {
            return constant.value() == 0
                    ? assume(test.left(), !truth)
                    : and(new PathConditions(List.of(new Fact(test.left(), constant.value(), truth))));
        }
        PathConditions known = and(new PathConditions(List.of(new Fact(condition, 0, !truth))));
        if (condition instanceof Ir.Choose choice) {
            if (NONE.rulesOut(choice.no(), truth)) {
                return known.assume(choice.condition(), true).assume(choice.yes(), truth);
            } else if (NONE.rulesOut(choice.yes(), truth)) {
                return known.assume(choice.condition(), false).assume(choice.no(), truth);
            }
        }
        return known;
    }

    boolean possible() {
        return all.stream()
                .noneMatch(fact -> fact.value() == 0 ? rulesOut(fact.term(), !fact.equal()) : contradicts(fact));
    }

    private boolean rulesOut(Expr condition, boolean truth) {
        if (condition instanceof Ir.Binary test
                && test.op() == Ir.Op.EQUAL
                && test.right() instanceof Ir.Const constant) {
            return constant.value() == 0
                    ? rulesOut(test.left(), !truth)
                    : contradicts(new Fact(test.left(), constant.value(), truth));
        }
        return contradicts(new Fact(condition, 0, !truth))
                || (condition instanceof Ir.Choose choice
                        && (rulesOut(choice.yes(), truth) || rulesOut(choice.condition(), true))
                        && (rulesOut(choice.no(), truth) || rulesOut(choice.condition(), false)));
    }

    private boolean contradicts(Fact claim) {
        if (claim.term() instanceof Ir.Const constant) {
            return (constant.value() == claim.value()) != claim.equal();
        }
        for (Fact fact : all) {
            boolean clash =
                    fact.value() == claim.value() ? fact.equal() != claim.equal() : fact.equal() && claim.equal();
            if (clash && fact.term().equals(claim.term())) {
                return true;
            }
        }
        return false;
    }
}
