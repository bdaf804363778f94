package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;

import io.reachbench.p4.compiler.ir.Branch;
import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Value.Place;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/** Collects statements and hands out addresses and labels, within the limits on a program's inlined size. */
final class IrBuilder {
    private static final int MAX_EXPRESSION_WEIGHT = 40;

    private final Set<Integer> leftLabels = new HashSet<>();
    private final BitSet indexed = new BitSet();
    private List<Stmt> statements = new ArrayList<>();
    private ParserRuleContext position;
    private int nextAddress;
    private int labels;
    private int steps;
    private int depth;

    IrBuilder(ParserRuleContext start) {
        position = start;
    }

    /** Brackets the lowering of a node, with {@link #exit}. Inlining nests more deeply than the source does. */
    void enter(ParserRuleContext node) {
        position = node;
        step();
        if (++depth > Limits.NESTING) {
            throw tooLarge(node, "levels of nesting, with calls inlined", Limits.NESTING);
        }
    }

    void exit() {
        depth--;
    }

    void step() {
        if (++steps > Limits.STEPS) {
            throw tooLarge(position, "operations, with calls inlined", Limits.STEPS);
        }
    }

    int allocate(int words) {
        if (words > Limits.MEMORY_WORDS - nextAddress) {
            throw tooLarge(position, "bytes of variables", 8L * Limits.MEMORY_WORDS);
        }
        nextAddress += words;
        return nextAddress - words;
    }

    Place variable(Type type) {
        return new Place(type, Ir.of(allocate(type.words())), true, null);
    }

    int nextAddress() {
        return nextAddress;
    }

    /** Frees every address from this one on. */
    void release(int address) {
        nextAddress = address;
        indexed.clear(address, Math.max(address, indexed.length()));
    }

    /** An element of a stack, whose index may be known only at run time. */
    Place element(Place place, Type.Stack stack, Expr index) {
        if (!(index instanceof Ir.Const)) {
            indexed.set(IrTree.fixed(place.address(1)), IrTree.fixed(place.address(stack.words())));
        }
        return place.element(stack, index);
    }

    /** The words of the stacks that have been given such an index. */
    BitSet indexed() {
        return (BitSet) indexed.clone();
    }

    int label() {
        return ++labels;
    }

    void emit(Stmt statement) {
        step();
        statements.add(statement);
    }

    void store(Expr address, Expr value) {
        emit(new Ir.Store(address, value));
    }

    void store(int address, Expr value) {
        store(Ir.of(address), value);
    }

    void run(String method, Expr... arguments) {
        emit(Ir.run(method, arguments));
    }

    void trace(String method, Expr... arguments) {
        emit(new Ir.Trace(Ir.call(method, arguments)));
    }

    /** Marks a branch that is about to be taken if {@code taken} holds. Marks count towards no limit. */
    void markBranch(Branch branch, Expr taken) {
        if (!taken.equals(Ir.ZERO)) {
            statements.add(new Ir.BranchMark(branch, taken));
        }
    }

    /** Marks both outcomes of the condition of an {@code if} or a {@code ?:}, unless it is a constant. */
    void markBothOutcomes(ParserRuleContext at, String construct, Expr condition) {
        if (!(condition instanceof Ir.Const)) {
            markBranch(Branch.at(at, construct + " with a true condition"), condition);
            markBranch(Branch.at(at, construct + " with a false condition"), Ir.not(condition));
        }
    }

    /** Evaluates an expression here and now, so that later statements cannot change it. */
    Expr save(Expr value) {
        if (value instanceof Ir.Const) {
            return value;
        }
        int address = allocate(1);
        store(address, value);
        return Ir.load(address);
    }

    /** Saves an expression that has grown large. This keeps reuse of operands from growing code exponentially. */
    Expr bounded(Expr value) {
        return Ir.weight(value) > MAX_EXPRESSION_WEIGHT ? save(value) : value;
    }

    /** Returns what the body emits, instead of keeping it. */
    List<Stmt> capture(Runnable body) {
        List<Stmt> captured = new ArrayList<>();
        into(captured, () -> {
            body.run();
            return captured;
        });
        return captured;
    }

    /** Returns the body's result, and sends its statements to a list. */
    <T> T into(List<Stmt> target, Supplier<T> body) {
        List<Stmt> outer = statements;
        statements = target;
        T result = body.get();
        statements = outer;
        return result;
    }

    /** Lowers something only for the errors that it may raise. */
    void check(Runnable body) {
        int start = nextAddress;
        capture(body);
        release(start);
    }

    void when(Expr condition, Runnable body) {
        branch(condition, capture(body), List.of());
    }

    void branch(Expr condition, List<Stmt> yes, List<Stmt> no) {
        if (condition instanceof Ir.Const known) {
            statements.addAll(known.value() != 0 ? yes : no);
        } else if (!yes.isEmpty() || !no.isEmpty()) {
            emit(new Ir.If(condition, yes, no));
        }
    }

    void block(int label, Runnable body) {
        List<Stmt> captured = capture(body);
        if (isLeft(label)) {
            emit(new Ir.Block(label, false, captured));
        } else {
            statements.addAll(captured);
        }
    }

    void leave(int label) {
        leftLabels.add(label);
        emit(new Ir.Leave(label));
    }

    boolean isLeft(int label) {
        return leftLabels.contains(label);
    }
}
