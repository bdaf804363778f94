package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.MemberContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Symbol.ExternType;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Stack;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Type.Varbit;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.ExternInstance;
import io.reachbench.p4.compiler.types.Value.Group;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.runtime.Intrinsic;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The methods of {@code packet_in} and {@code packet_out}, and the serializing of fields that hashes share. */
final class PacketLowering {
    private static final Expr CURSOR = Ir.load(Intrinsic.CURSOR);

    private PacketLowering() {}

    static ExternInstance instance(LoweringContext c, ParserRuleContext at, String type) {
        if (c.scope().resolve(at, type, true) instanceof ExternType extern) {
            return new ExternInstance(extern, extern.scope(), InstancePath.TOP, List.of(), -1);
        }
        throw invalid(at, type + " is not an extern");
    }

    /** The bits that a type takes in a packet, not counting a varbit. */
    static int fixedWidth(Type type) {
        return type instanceof Struct struct
                ? struct.fields().stream()
                        .mapToInt(field -> fixedWidth(field.type()))
                        .sum()
                : type.width();
    }

    /** The scalars and varbits of a value, in packet order. */
    static List<Value> leaves(Value value) {
        if (value instanceof Group group) {
            return group.members().stream()
                    .flatMap(member -> leaves(member).stream())
                    .toList();
        } else if (value instanceof Place place && place.type().depth() > 0) {
            return place.parts().stream().flatMap(part -> leaves(part).stream()).toList();
        }
        return List.of(value);
    }

    private static void checkWholeBytes(ParserRuleContext at, Type header) {
        if (fixedWidth(header) % 8 != 0) {
            throw unsupported(
                    at, "the header " + header + " of " + fixedWidth(header) + " bits; BMv2 needs whole bytes");
        }
    }

    /** {@code varbitWidth} is the second argument of extract, if it has one. */
    static void extract(LoweringContext c, CallContext node, Value target, @Nullable Value varbitWidth) {
        IrBuilder code = c.code();
        if (!(target instanceof Place header) || !header.type().is(Struct.Kind.HEADER)) {
            throw invalid(node, "extract needs a header, not " + target.type());
        }
        checkWholeBytes(node, header.type());
        Varbit varbit = null;
        for (Value field : leaves(header)) {
            if (field.type() instanceof Varbit found) {
                varbit = found;
            }
        }
        if ((varbit == null) != (varbitWidth == null)) {
            throw invalid(node, "extract takes a size if, and only if, the header has a varbit field");
        }
        Expr extra = varbitWidth == null ? Ir.ZERO : code.save(WordOps.low(varbitWidth));
        Expr width = Ir.op(Op.ADD, extra, fixedWidth(header.type()));
        requireWholeBytes(c, node, extra);
        requireAvailable(c, node, width);
        if (varbit != null) {
            ParserLowering.require(c, node, Ir.op(Op.LESS, extra, varbit.maxWidth() + 1), "HeaderTooShort");
        }
        code.emit(new Ir.Transfer(true, header.address(), code.capture(() -> read(code, header, extra))));
        Assignments.markValid(code, header);
        moveCursor(code, width);
        advanceStack(code, node.arguments().argument(0).expression(), header);
    }

    /** Extracting to {@code stack.next}, or to a member of it, moves the stack on. */
    private static void advanceStack(IrBuilder code, ExpressionContext argument, Place place) {
        Place parent = place.parent();
        if (parent == null || !(argument instanceof MemberContext member)) {
            return;
        }
        if (parent.type() instanceof Stack) {
            code.store(parent.address(), Ir.op(Op.ADD, parent.word(0), 1));
        } else {
            advanceStack(code, member.expression(), parent);
        }
    }

    static Value lookahead(LoweringContext c, CallContext node, Type type) {
        if (type instanceof Opaque
                || !leaves(new Place(type, Ir.ZERO, false, null)).stream()
                        .allMatch(leaf -> TypeResolver.isSerializable(leaf.type()))) {
            throw invalid(node, "lookahead needs a type argument of fixed width, not " + type);
        } else if (!type.is(Struct.Kind.HEADER) && !TypeResolver.isSerializable(type)) {
            throw unsupported(node, "lookahead of " + type + ", which contains headers");
        }
        requireAvailable(c, node, Ir.of(fixedWidth(type)));
        Place result = c.code().variable(type);
        read(c.code(), result, Ir.ZERO);
        if (type.is(Struct.Kind.HEADER)) {
            Assignments.markValid(c.code(), result);
        }
        return result.readOnly();
    }

    static void advance(LoweringContext c, CallContext node, Value bits) {
        Expr width = c.code().save(WordOps.low(bits));
        requireWholeBytes(c, node, width);
        requireAvailable(c, node, width);
        moveCursor(c.code(), width);
    }

    private static void moveCursor(IrBuilder code, Expr bits) {
        code.store(Intrinsic.CURSOR, Ir.op(Op.ADD, CURSOR, Ir.op(Op.SHIFT_RIGHT, bits, 3)));
    }

    private static void requireWholeBytes(LoweringContext c, CallContext node, Expr bits) {
        ParserLowering.require(c, node, Ir.not(Ir.op(Op.AND, bits, 7)), "ParserInvalidArgument");
    }

    private static void requireAvailable(LoweringContext c, CallContext node, Expr bits) {
        Expr end = Ir.op(Op.ADD, CURSOR, Ir.op(Op.SHIFT_RIGHT, Ir.op(Op.ADD, bits, 7), 3));
        ParserLowering.require(c, node, Ir.not(Ir.op(Op.LESS, Ir.load(Intrinsic.FRAME_END), end)), "PacketTooShort");
    }

    private static void read(IrBuilder code, Place target, Expr varbitWidth) {
        Expr offset = Ir.ZERO;
        for (List<Value> run : runs(leaves(target))) {
            Place first = (Place) run.get(0);
            int width = width(run);
            if (first.type() instanceof Varbit) {
                Assignments.clear(code, first);
                code.run("readVarbit", first.writing(), CURSOR, offset, varbitWidth);
                offset = Ir.op(Op.ADD, offset, varbitWidth);
            } else if (width > 64) {
                code.run("readWide", first.writing(), CURSOR, offset, Ir.of(width));
            } else {
                // The first field's word holds the whole run until the others have been cut from it.
                code.store(first.address(), Ir.call("read", CURSOR, offset, Ir.of(width)));
                int low = 0;
                for (int i = run.size() - 1; i >= 0 && run.size() > 1; i--) {
                    Place field = (Place) run.get(i);
                    int bits = field.type().width();
                    code.store(field.address(), WordOps.mask(Ir.op(Op.SHIFT_RIGHT, first.word(0), low), bits));
                    low += bits;
                }
            }
            offset = code.bounded(Ir.op(Op.ADD, offset, width));
        }
    }

    /** Groups narrow neighbours that fit in one word. A wide field or a varbit is a run of its own. */
    private static List<List<Value>> runs(List<Value> fields) {
        List<List<Value>> runs = new ArrayList<>();
        int room = 0;
        for (Value field : fields) {
            int width = field.type().isScalar() ? field.type().width() : Integer.MAX_VALUE;
            if (width > room) {
                runs.add(new ArrayList<>());
                room = 64;
            }
            runs.get(runs.size() - 1).add(field);
            room -= width;
        }
        return runs;
    }

    private static int width(List<Value> run) {
        return run.stream().mapToInt(field -> field.type().width()).sum();
    }

    static void emit(IrBuilder code, CallContext node, Value value) {
        if (value instanceof Group group && !value.type().is(Struct.Kind.HEADER)) {
            group.members().forEach(member -> emit(code, node, member));
        } else if (value.type().depth() == 0) {
            throw invalid(node, "emit needs headers, not " + value.type());
        } else if (value.type().is(Struct.Kind.HEADER)) {
            checkWholeBytes(node, value.type());
            Place header = Assignments.inMemory(code, value);
            code.when(
                    header.word(0),
                    () -> code.emit(
                            new Ir.Transfer(false, header.address(), code.capture(() -> write(code, leaves(header))))));
        } else {
            ((Place) value).parts().forEach(part -> emit(code, node, part));
        }
    }

    /** Appends scalars and varbits to the output. */
    static void write(IrBuilder code, List<Value> fields) {
        for (List<Value> run : runs(fields)) {
            int width = width(run);
            if (run.get(0).type() instanceof Varbit) {
                code.run("writeVarbit", Assignments.inMemory(code, run.get(0)).reading());
            } else if (width > 64) {
                code.run("writeWide", Assignments.inMemory(code, run.get(0)).reading(), Ir.of(width));
            } else {
                Expr packed = Ir.ZERO;
                for (Value field : run) {
                    packed = code.bounded(Ir.op(
                            Op.OR, Ir.op(Op.SHIFT_LEFT, packed, field.type().width()), WordOps.low(field)));
                }
                code.run("write", packed, Ir.of(width));
            }
        }
    }
}
