package io.reachbench.p4.compiler.ir;

import java.util.List;
import java.util.Set;

/**
 * The intermediate representation: untyped, structured statements on an array of 64-bit words. Expressions have no side
 * effects, except a call that is the whole of a statement's operand. The factories fold constants.
 */
public final class Ir {
    public static final Expr ZERO = new Const(0);
    public static final Expr ONE = new Const(1);

    /** Takes a table's number and the one or two words of a key, and gives a row. */
    public static final String FIND = "find";

    /** Takes a table's number and a position in its rows. */
    public static final String ROW_WORD = "rowWord";

    /** Comparisons give 0 or 1. LESS is signed. */
    public enum Op {
        ADD,
        SUBTRACT,
        MULTIPLY,
        AND,
        OR,
        XOR,
        SHIFT_LEFT,
        SHIFT_RIGHT,
        SHIFT_RIGHT_SIGNED,
        EQUAL,
        LESS
    }

    public sealed interface Expr {}

    public record Const(long value) implements Expr {}

    public record Load(Expr address) implements Expr {}

    public record Binary(Op op, Expr left, Expr right) implements Expr {}

    public record Choose(Expr condition, Expr yes, Expr no) implements Expr {}

    /** A call of a public method of the runtime's pipeline state, {@code Arithmetic} or {@code Hashes}, or of {@link #FIND} or {@link #ROW_WORD}. */
    public record Call(String method, List<Expr> arguments) implements Expr {}

    /** An argument that is the address of words which the call reads, or else writes. A call touches no others. */
    public record Span(Expr address, int words, boolean written) implements Expr {}

    /** An unsigned big-endian number of 1, 2, 4 or 8 bytes in the packet buffer. */
    public record PacketLoad(Expr offset, int bytes) implements Expr {}

    /** A word that is kept in a JVM local. */
    public record Local(int number) implements Expr {}

    public sealed interface Stmt {}

    public record Store(Expr address, Expr value) implements Stmt {}

    public record PacketStore(Expr offset, int bytes, Expr value) implements Stmt {}

    public record SetLocal(int number, Expr value) implements Stmt {}

    public record Run(Call call) implements Stmt {}

    /** Moves a header between the packet and its words at {@code address}. The body does so, field by field. */
    public record Transfer(boolean extracts, Expr address, List<Stmt> body) implements Stmt {}

    public record If(Expr condition, List<Stmt> yes, List<Stmt> no) implements Stmt {}

    /** Runs its body once, or if it {@code repeats}, until something leaves it. */
    public record Block(int label, boolean repeats, List<Stmt> body) implements Stmt {}

    /** Jumps to the end of an enclosing block. */
    public record Leave(int label) implements Stmt {}

    /** Statements moved to a method of their own, which returns the label that it leaves, or zero. */
    public record Outlined(String method, Set<Integer> leaves) implements Stmt {}

    /** A call that only traced code makes. */
    public record Trace(Call call) implements Stmt {}

    /** Marks an access to a register, for the check of register order. */
    public record RegisterMark(int register, String place) implements Stmt {}

    /** Marks that a branch is about to be taken if {@code taken} holds, for code that records its coverage. */
    public record BranchMark(Branch branch, Expr taken) implements Stmt {}

    private Ir() {}

    public static Expr of(long value) {
        return new Const(value);
    }

    public static Expr of(boolean value) {
        return value ? ONE : ZERO;
    }

    public static Expr load(int address) {
        return new Load(of(address));
    }

    public static Span reading(Expr address, int words) {
        return new Span(address, words, false);
    }

    public static Span writing(Expr address, int words) {
        return new Span(address, words, true);
    }

    public static Stmt store(int address, Expr value) {
        return new Store(of(address), value);
    }

    public static Stmt run(String method, Expr... arguments) {
        return new Run(call(method, arguments));
    }

    public static Stmt when(Expr condition, Stmt... body) {
        return new If(condition, List.of(body), List.of());
    }

    public static Call call(String method, Expr... arguments) {
        return new Call(method, List.of(arguments));
    }

    public static Expr op(Op op, Expr left, long right) {
        return op(op, left, of(right));
    }

    public static Expr op(Op op, Expr left, Expr right) {
        if (left instanceof Const a && right instanceof Const b) {
            return of(fold(op, a.value(), b.value()));
        }
        if (left instanceof Const && (op == Op.ADD || op == Op.AND || op == Op.OR || op == Op.XOR)) {
            return op(op, right, left);
        }
        if (op == Op.ADD
                && right instanceof Const b
                && left instanceof Binary sum
                && sum.op() == Op.ADD
                && sum.right() instanceof Const a) {
            return op(op, sum.left(), a.value() + b.value());
        }
        if (right instanceof Const b && b.value() == 0 && op != Op.EQUAL && op != Op.LESS) {
            return op == Op.AND || op == Op.MULTIPLY ? ZERO : left;
        }
        return op == Op.AND && right instanceof Const b && b.value() == -1 ? left : new Binary(op, left, right);
    }

    public static Expr not(Expr truth) {
        return op(Op.EQUAL, truth, ZERO);
    }

    public static Expr lessUnsigned(Expr left, Expr right) {
        return op(Op.LESS, op(Op.XOR, left, Long.MIN_VALUE), op(Op.XOR, right, Long.MIN_VALUE));
    }

    public static Expr choose(Expr condition, Expr yes, Expr no) {
        if (condition instanceof Const known) {
            return known.value() != 0 ? yes : no;
        }
        return new Choose(condition, yes, no);
    }

    /** The number of nodes, which is roughly proportional to the size of the bytecode. */
    public static int weight(Expr expr) {
        int weight = expr instanceof Call || expr instanceof PacketLoad ? 4 : 1;
        for (Expr operand : IrTree.operands(expr)) {
            weight += weight(operand);
        }
        return weight;
    }

    private static long fold(Op op, long a, long b) {
        return switch (op) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHIFT_LEFT -> a << b;
            case SHIFT_RIGHT -> a >>> b;
            case SHIFT_RIGHT_SIGNED -> a >> b;
            case EQUAL -> a == b ? 1 : 0;
            case LESS -> a < b ? 1 : 0;
        };
    }
}
