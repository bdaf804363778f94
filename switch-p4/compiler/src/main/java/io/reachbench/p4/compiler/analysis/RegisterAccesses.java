package io.reachbench.p4.compiler.analysis;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the register accesses of a control, and what is known on the way to each. It runs the code once on symbols and
 * merges paths where they meet, so its work does not grow with the number of paths.
 */
final class RegisterAccesses {
    private static final int MAX_TERM_WEIGHT = 40;

    private final LongConsumer countWork;
    private final List<Access> found = new ArrayList<>();
    private final Map<Integer, State> leaving = new HashMap<>();
    private long symbols;

    /** {@code earlier} holds the positions, in the list of accesses, of those from which control can flow to this one. */
    record Access(int register, String place, PathConditions facts, BitSet earlier) {}

    /** A word that is not among the {@code values} holds what it held in the memory that {@code base} stands for. */
    private static final class State {
        final Map<Long, Expr> values = new HashMap<>();
        final BitSet accesses = new BitSet();
        PathConditions facts = PathConditions.NONE;
        Expr base = Ir.ZERO;

        Expr get(long address) {
            return values.getOrDefault(address, new Ir.Load(Ir.op(Ir.Op.ADD, base, address)));
        }
    }

    private RegisterAccesses(LongConsumer countWork) {

        this.countWork = countWork;
    }

    /** The accesses in program order. {@code countWork} is given the steps taken, and may throw to stop. */
    static List<Access> of(List<Stmt> control, LongConsumer countWork) {
        RegisterAccesses search = new RegisterAccesses(countWork);
        search.run(control, new State());
        return search.found;
    }

    /** Returns null if no path runs off the end. */
    private @Nullable State run(List<Stmt> body, @Nullable State start) {
        State state = start;
        for (Stmt statement : body) {
            if (state == null) {
                break;
            } else if (statement instanceof Ir.Store store) {
                Expr value = evaluate(store.value(), state);
                if (store.address() instanceof Ir.Const address) {
                    state.values.put(address.value(), value);
                } else {
                    forget(state, store.address(), 1);
                }
            } else if (statement instanceof Ir.Run run) {
                call(run.call(), state);
            } else if (statement instanceof Ir.RegisterMark access) {
                countWork.accept(found.size());
                found.add(new Access(access.register(), access.place(), state.facts, (BitSet) state.accesses.clone()));
                state.accesses.set(found.size() - 1);
            } else if (statement instanceof Ir.If branch) {
                Expr test = evaluate(branch.condition(), state);
                State yes = run(branch.yes(), fork(state, test, true));
                state = merge(test, yes, run(branch.no(), fork(state, test, false)));
            } else if (statement instanceof Ir.Block block) {
                if (block.repeats()) {
                    // A later round starts with other values.
                    forget(state, symbol(), 0);
                }
                State end = run(block.body(), state);
                state = merge(symbol(), end, leaving.remove(block.label()));
            } else if (statement instanceof Ir.Leave leave) {
                leaving.put(leave.label(), merge(symbol(), state, leaving.get(leave.label())));
                state = null;
            }
        }
        return state;
    }

    private @Nullable State fork(State state, Expr test, boolean truth) {
        State copy = new State();
        copy.facts = state.facts.assume(test, truth);
        long facts = copy.facts.all().size();
        countWork.accept(state.values.size() + facts * facts);
        copy.values.putAll(state.values);
        copy.accesses.or(state.accesses);
        copy.base = state.base;
        return copy.facts.possible() ? copy : null;
    }

    private @Nullable State merge(Expr test, @Nullable State yes, @Nullable State no) {
        if (yes == null || no == null) {
            return yes == null ? no : yes;
        }
        Set<Long> written = new HashSet<>(yes.values.keySet());
        written.addAll(no.values.keySet());
        countWork.accept(written.size());
        for (long address : written) {
            Expr value = yes.get(address);
            Expr other = no.get(address);
            yes.values.put(address, value.equals(other) ? value : bounded(Ir.choose(test, value, other)));
        }
        yes.base = yes.base.equals(no.base) ? yes.base : symbol();
        yes.facts = yes.facts.or(no.facts);
        yes.accesses.or(no.accesses);
        return yes;
    }

    private Expr evaluate(Expr expr, State state) {
        if (expr instanceof Ir.Load load) {
            return load.address() instanceof Ir.Const address ? state.get(address.value()) : symbol();
        } else if (expr instanceof Ir.Binary binary) {
            Expr left = evaluate(binary.left(), state);
            Expr right = evaluate(binary.right(), state);
            boolean swap = binary.op() == Ir.Op.EQUAL && left instanceof Ir.Const;
            return bounded(swap ? Ir.op(Ir.Op.EQUAL, right, left) : Ir.op(binary.op(), left, right));
        } else if (expr instanceof Ir.Choose choice) {
            return bounded(Ir.choose(
                    evaluate(choice.condition(), state), evaluate(choice.yes(), state), evaluate(choice.no(), state)));
        } else if (expr instanceof Ir.Call call) {
            call(call, state);
            return symbol();
        }
        return expr;
    }

    private void call(Ir.Call call, State state) {
        for (Expr argument : call.arguments()) {
            if (argument instanceof Ir.Span span && span.written()) {
                forget(state, span.address(), span.words());
            }
        }
    }

    private void forget(State state, Expr address, int words) {
        countWork.accept(words);
        if (address instanceof Ir.Const first) {
            for (int i = 0; i < words; i++) {
                state.values.put(first.value() + i, symbol());
            }
        } else {
            state.values.clear();
            state.base = symbol();
        }
    }

    private Expr bounded(Expr term) {
        return Ir.weight(term) > MAX_TERM_WEIGHT ? symbol() : term;
    }

    /** A value about which nothing is known: the content of an address that does not exist. */
    private Expr symbol() {
        symbols++;
        return new Ir.Load(Ir.of(-symbols));
    }
}
