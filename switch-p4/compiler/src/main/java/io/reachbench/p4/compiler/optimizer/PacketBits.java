package io.reachbench.p4.compiler.optimizer;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/**
 * From 1 to 64 bits of the packet buffer. Loads and stores cover just the bytes that hold them, in the same pieces,
 * because a processor stalls on a load that spans several recent stores.
 *
 * @param start a byte of the buffer
 * @param offset in bits from {@code start}
 */
record PacketBits(Expr start, int offset, int width) {
    Expr read() {
        Expr value = Ir.ZERO;
        for (Piece piece : pieces()) {
            Expr bits = piece.mask() == piece.whole() ? piece.load() : Ir.op(Op.AND, piece.load(), piece.mask());
            value = Ir.op(Op.OR, value, shiftLeft(bits, piece.shift()));
        }
        return value;
    }

    /** Whether {@link #write} evaluates its value more than once. */
    boolean isSplit() {
        return pieces().size() > 1;
    }

    /** The value has no bits above the width. */
    List<Stmt> write(Expr value) {
        List<Stmt> stores = new ArrayList<>();
        for (Piece piece : pieces()) {
            Expr bits = shiftLeft(value, -piece.shift());
            long others = piece.whole() & ~piece.mask();
            stores.add(new Ir.PacketStore(
                    piece.at(), piece.bytes(), Ir.op(Op.OR, bits, Ir.op(Op.AND, piece.load(), others))));
        }
        return stores;
    }

    /** The bits under {@code mask} are ours, and belong {@code shift} places further left in the value. */
    private record Piece(Expr at, int bytes, long mask, int shift) {
        Expr load() {
            return new Ir.PacketLoad(at, bytes);
        }

        long whole() {
            return -1L >>> (64 - 8 * bytes);
        }
    }

    private List<Piece> pieces() {
        List<Piece> pieces = new ArrayList<>();
        int end = offset + width;
        int at = offset / 8;
        while (8 * at < end) {
            int bytes = Integer.highestOneBit(Math.min(8, (end + 7) / 8 - at));
            int pieceEnd = 8 * (at + bytes);
            long mask = (-1L >>> (64 - (pieceEnd - Math.max(offset, 8 * at)))) & (-1L << Math.max(0, pieceEnd - end));
            pieces.add(new Piece(Ir.op(Op.ADD, start, at), bytes, mask, end - pieceEnd));
            at += bytes;
        }
        return pieces;
    }

    private static Expr shiftLeft(Expr value, int places) {
        return places >= 0 ? Ir.op(Op.SHIFT_LEFT, value, places) : Ir.op(Op.SHIFT_RIGHT, value, -places);
    }
}
