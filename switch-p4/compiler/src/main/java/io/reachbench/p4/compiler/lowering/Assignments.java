package io.reachbench.p4.compiler.lowering;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Stack;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Choice;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.Group;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.Slice;
import io.reachbench.p4.runtime.Intrinsic;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Assignment, and the validity of headers. Callers have checked the types. */
final class Assignments {
    private static final int MAX_UNROLLED_WORDS = 6;

    private Assignments() {}

    static boolean isWritable(Value value) {
        return (value instanceof Place place && place.writable())
                || (value instanceof Slice slice && slice.whole().writable());
    }

    static void assign(IrBuilder code, Value target, Value value) {
        if (target instanceof Slice slice) {
            Place whole = slice.whole();
            int width = whole.type().width();
            List<Expr> replaced =
                    WordOps.ones(width, slice.low(), slice.low() + slice.type().width());
            List<Expr> hole = WordOps.zip(Op.XOR, WordOps.ones(width, 0, width), replaced);
            List<Expr> kept = WordOps.zip(Op.AND, WordOps.of(whole), hole);
            storeWords(code, whole, WordOps.zip(Op.OR, kept, WordOps.extract(WordOps.of(value), -slice.low(), width)));
            return;
        }
        Place place = (Place) target;
        if (place.type().isScalar() && !(value instanceof Place)) {
            storeWords(code, place, WordOps.of(value));
            return;
        }
        // A list goes through a temporary, because its members may read the target.
        Place source = inMemory(code, value);
        if (place.type().is(Struct.Kind.HEADER)) {
            if (value instanceof Group) {
                setValid(code, place);
            } else {
                code.when(source.word(0), () -> invalidateSiblings(code, place));
            }
        }
        copy(code, place.address(), source.address(), place.type().words());
    }

    private static void storeWords(IrBuilder code, Place place, List<Expr> words) {
        List<Expr> saved =
                words.size() == 1 ? words : words.stream().map(code::save).toList();
        initialize(code, place, new Computed(place.type(), saved));
    }

    static Place inMemory(IrBuilder code, Value value) {
        return value instanceof Place place ? place : copyOf(code, value);
    }

    static Place copyOf(IrBuilder code, Value value) {
        Place copy = code.variable(value.type());
        initialize(code, copy, value);
        return copy;
    }

    /** Assigns to memory that the value cannot refer to. */
    static void initialize(IrBuilder code, Place fresh, Value value) {
        if (value instanceof Place source) {
            copy(code, fresh.address(), source.address(), fresh.type().words());
        } else if (value instanceof Group group) {
            if (fresh.type().is(Struct.Kind.HEADER)) {
                code.store(fresh.address(), Ir.ONE);
            }
            List<Place> parts = fresh.parts();
            for (int i = 0; i < parts.size(); i++) {
                initialize(code, parts.get(i), group.members().get(i));
            }
        } else {
            List<Expr> words = WordOps.of(value);
            for (int i = 0; i < words.size(); i++) {
                code.store(fresh.address(i), words.get(i));
            }
        }
    }

    /** The value as it is now, whatever is written later. */
    static Value snapshot(IrBuilder code, Value value) {
        if (value instanceof Group group) {
            Stream<Value> members = group.members().stream().map(member -> snapshot(code, member));
            return new Group(group.type(), group.names(), members.toList());
        } else if (value instanceof Choice choice) {
            return new Choice(
                    choice.type(), choice.condition(), snapshot(code, choice.yes()), snapshot(code, choice.no()));
        }
        return value instanceof Constant || value.type() instanceof Opaque
                ? value
                : copyOf(code, value).readOnly();
    }

    private static void copy(IrBuilder code, Expr to, Expr from, int words) {
        if (words > MAX_UNROLLED_WORDS) {
            code.run("copy", Ir.writing(to, words), Ir.reading(from, words), Ir.of(words));
            return;
        }
        for (int i = 0; i < words; i++) {
            code.store(Ir.op(Op.ADD, to, i), new Ir.Load(Ir.op(Op.ADD, from, i)));
        }
    }

    /** Zeroes scalars and invalidates headers. */
    static void clear(IrBuilder code, Place place) {
        int words = place.type().words();
        if (words > MAX_UNROLLED_WORDS) {
            code.run("clear", place.writing(), Ir.of(words));
            return;
        }
        for (int i = 0; i < words; i++) {
            code.store(place.address(i), Ir.ZERO);
        }
    }

    /** What passing something as an {@code out} argument does to it. */
    static void invalidateAll(IrBuilder code, Place place) {
        if (place.type().is(Struct.Kind.HEADER) || place.type() instanceof Stack) {
            code.store(place.address(), Ir.ZERO);
        }
        if (!place.type().is(Struct.Kind.HEADER)) {
            place.parts().forEach(part -> invalidateAll(code, part));
        }
    }

    /** Of a header or a union. */
    static Expr isValid(IrBuilder code, Place place) {
        if (place.type().is(Struct.Kind.HEADER)) {
            return place.word(0);
        }
        return WordOps.any(
                code, place.parts().stream().map(member -> member.word(0)).toList());
    }

    /** As in BMv2, a header that was invalid starts with zeros. */
    static void setValid(IrBuilder code, Place header) {
        code.when(Ir.not(header.word(0)), () -> {
            clear(code, header);
            markValid(code, header);
            grow(code, PacketLowering.fixedWidth(header.type()) / 8);
        });
    }

    static void setInvalid(IrBuilder code, Place header) {
        code.when(header.word(0), () -> {
            code.store(header.address(), Ir.ZERO);
            grow(code, -(PacketLowering.fixedWidth(header.type()) / 8));
        });
    }

    private static void grow(IrBuilder code, int bytes) {
        code.store(Intrinsic.GROWTH, Ir.op(Op.ADD, Ir.load(Intrinsic.GROWTH), bytes));
    }

    static void markValid(IrBuilder code, Place header) {
        invalidateSiblings(code, header);
        code.store(header.address(), Ir.ONE);
    }

    private static void invalidateSiblings(IrBuilder code, Place header) {
        Place union = header.parent();
        if (union != null && union.type().is(Struct.Kind.UNION)) {
            for (Place member : union.parts()) {
                if (!member.address().equals(header.address())) {
                    code.store(member.address(), Ir.ZERO);
                }
            }
        }
    }

    /** {@code push_front} for a positive count, and {@code pop_front} for a negative one. */
    static void shift(IrBuilder code, Place place, Stack stack, int count) {
        int vacated = Math.min(Math.abs(count), stack.size());
        int kept = stack.size() - vacated;
        int words = stack.element().words();
        IntFunction<Expr> element = i -> place.element(stack, Ir.of(i)).address();
        Expr to = element.apply(count > 0 ? vacated : 0);
        code.run(
                "copy",
                Ir.writing(to, kept * words),
                Ir.reading(element.apply(count > 0 ? 0 : vacated), kept * words),
                Ir.of((long) kept * words));
        code.run(
                "clear",
                Ir.writing(element.apply(count > 0 ? 0 : kept), vacated * words),
                Ir.of((long) vacated * words));
        Expr next = Ir.op(Op.ADD, place.word(0), count);
        Expr size = Ir.of(stack.size());
        code.store(
                place.address(),
                Ir.choose(Ir.op(Op.LESS, next, 0), Ir.ZERO, Ir.choose(Ir.op(Op.LESS, next, size), next, size)));
    }
}
