package io.reachbench.p4.compiler.lowering;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.Slice;
import io.reachbench.p4.runtime.Arithmetic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Moves the bits of scalars of any width about, by building an expression for each word. Nothing here allocates at run time. */
final class WordOps {
    private WordOps() {}

    /** The words of a scalar, least significant first. */
    static List<Expr> of(Value value) {
        if (value instanceof Computed computed) {
            return computed.words();
        } else if (value instanceof Slice slice) {
            return extract(of(slice.whole()), slice.low(), slice.type().width());
        }
        List<Expr> words = new ArrayList<>();
        for (int i = 0; i < value.type().words(); i++) {
            words.add(
                    value instanceof Constant constant
                            ? Ir.of(constant.bits().shiftRight(64 * i).longValue())
                            : ((Place) value).word(i));
        }
        return words;
    }

    /** The least significant word. */
    static Expr low(Value value) {
        return of(value).get(0);
    }

    static Computed computed(IrBuilder code, Type type, List<Expr> words) {
        List<Expr> bounded = new ArrayList<>();
        for (Expr word : words) {
            code.step();
            bounded.add(code.bounded(word));
        }
        return new Computed(type, bounded);
    }

    static Computed computed(IrBuilder code, Type type, Expr word) {
        return new Computed(type, code.bounded(word));
    }

    /** Clears the bits from {@code width} up. */
    static Expr mask(Expr word, int width) {
        return width >= 64 ? word : Ir.op(Op.AND, word, (1L << width) - 1);
    }

    static Expr signExtend(Expr word, int width) {
        return Ir.op(Op.SHIFT_RIGHT_SIGNED, Ir.op(Op.SHIFT_LEFT, word, 64 - width), 64 - width);
    }

    /** Takes {@code width} bits from bit {@code low}. Bits outside the value are zero, so a negative {@code low} shifts left. */
    static List<Expr> extract(List<Expr> words, int low, int width) {
        List<Expr> result = new ArrayList<>();
        for (int done = 0; done < width; done += 64) {
            int index = Math.floorDiv(low + done, 64);
            int shift = Math.floorMod(low + done, 64);
            Expr word = Ir.op(Op.SHIFT_RIGHT, at(words, index), shift);
            if (shift != 0 && width - done > 64 - shift) {
                word = Ir.op(Op.OR, word, Ir.op(Op.SHIFT_LEFT, at(words, index + 1), 64 - shift));
            }
            result.add(mask(word, width - done));
        }
        return result;
    }

    /** Puts a scalar into words that are zero where it goes, from bit {@code low} up. */
    static List<Expr> insert(IrBuilder code, List<Expr> words, Value value, int low) {
        List<Expr> given = of(value);
        List<Expr> result = new ArrayList<>(words);
        for (int i = low / 64; 64 * i < low + value.type().width(); i++) {
            result.set(
                    i,
                    code.bounded(Ir.op(
                            Op.OR,
                            words.get(i),
                            extract(given, 64 * i - low, 64).get(0))));
        }
        return result;
    }

    private static Expr at(List<Expr> words, int index) {
        return index >= 0 && index < words.size() ? words.get(index) : Ir.ZERO;
    }

    /** Applies a bitwise operator to values of equal length. */
    static List<Expr> zip(Op op, List<Expr> left, List<Expr> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> Ir.op(op, left.get(i), right.get(i)))
                .toList();
    }

    /** A value of {@code width} bits with ones from bit {@code low} up to, and not including, bit {@code high}. */
    static List<Expr> ones(int width, int low, int high) {
        return of(new Constant(new Bits(width, false), Arithmetic.ones(high).xor(Arithmetic.ones(low))));
    }

    /** Takes {@code width} bits from bit {@code low}, with copies of the sign above the value if it is signed. */
    static List<Expr> extend(Value value, int low, int width) {
        List<Expr> words = of(value);
        List<Expr> result = extract(words, low, width);
        int from = value.type().width();
        if (!(value.type() instanceof Bits bits && bits.signed()) || low + width <= from) {
            return result;
        }
        Expr fill = Ir.op(Op.SUBTRACT, Ir.ZERO, extract(words, from - 1, 1).get(0));
        return zip(
                Op.OR,
                result,
                zip(Op.AND, Collections.nCopies(result.size(), fill), ones(width, Math.max(0, from - low), width)));
    }

    static Expr equal(IrBuilder code, List<Expr> left, List<Expr> right) {
        if (left.size() == 1) {
            return Ir.op(Op.EQUAL, left.get(0), right.get(0));
        }
        return Ir.not(any(code, zip(Op.XOR, left, right)));
    }

    /** The bitwise OR of all the words. */
    static Expr any(IrBuilder code, List<Expr> words) {
        Expr result = Ir.ZERO;
        for (Expr word : words) {
            result = code.bounded(Ir.op(Op.OR, result, word));
        }
        return result;
    }

    /** The smaller of a limit and the value, taken as unsigned. */
    static Expr atMost(IrBuilder code, Value value, int limit) {
        List<Expr> words = of(value);
        Expr below = Ir.op(
                Op.AND, Ir.lessUnsigned(words.get(0), Ir.of(limit)), Ir.not(any(code, words.subList(1, words.size()))));
        return code.save(Ir.choose(below, words.get(0), Ir.of(limit)));
    }
}
