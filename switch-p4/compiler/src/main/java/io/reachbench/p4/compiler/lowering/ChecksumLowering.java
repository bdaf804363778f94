package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.runtime.Intrinsic;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** v1model's {@code hash} and its checksum externs. */
final class ChecksumLowering {
    private static final Set<String> ALGORITHMS = Set.of("crc32", "crc16", "csum16", "xor16", "identity");
    private static final Bits WORD = new Bits(64, false);

    private ChecksumLowering() {}

    /** The arguments are the result, the algorithm, the base, the data and the maximum. */
    static void hash(LoweringContext c, CallContext node, List<Value> arguments) {
        IrBuilder code = c.code();
        Value result = arguments.get(0);
        code.run("startHash");
        PacketLowering.write(code, fields(node, arguments.get(3)));
        Expr hash = finish(c, node, arguments.get(1), "calc");
        Expr limit = WordOps.low(Conversions.resize(code, Conversions.number(node, arguments.get(4)), WORD));
        Expr reduced = limit instanceof Ir.Const known && Long.bitCount(known.value()) == 1
                ? Ir.op(Op.AND, hash, known.value() - 1)
                : Ir.call("reduce", hash, limit);
        Expr base = WordOps.low(Conversions.resize(code, Conversions.number(node, arguments.get(2)), WORD));
        Assignments.assign(code, result, narrowed(code, node, Ir.op(Op.ADD, reduced, base), result.type()));
    }

    /** The arguments are the condition, the data, the checksum and the algorithm. */
    static void update(LoweringContext c, CallContext node, List<Value> arguments, boolean withPayload) {
        IrBuilder code = c.code();
        code.when(
                WordOps.low(arguments.get(0)),
                () -> Assignments.assign(code, arguments.get(2), checksum(c, node, arguments, withPayload)));
    }

    static void verify(LoweringContext c, CallContext node, List<Value> arguments, boolean withPayload) {
        IrBuilder code = c.code();
        code.when(WordOps.low(arguments.get(0)), () -> {
            Value expected = checksum(c, node, arguments, withPayload);
            Expr correct = WordOps.equal(code, WordOps.of(expected), WordOps.of(arguments.get(2)));
            code.when(Ir.not(correct), () -> code.store(Intrinsic.CHECKSUM_ERROR, Ir.ONE));
        });
    }

    private static Value narrowed(IrBuilder code, CallContext node, Expr word, Type type) {
        if (!(type instanceof Bits bits)) {
            throw invalid(node, "the result must be a bit<W>, not " + type);
        }
        return Conversions.resize(code, new Computed(WORD, code.save(word)), bits);
    }

    private static Value checksum(LoweringContext c, CallContext node, List<Value> arguments, boolean withPayload) {
        return narrowed(
                c.code(),
                node,
                ofValidFields(c, node, arguments.get(1), arguments.get(3), withPayload),
                arguments.get(2).type());
    }

    /** BMv2 leaves the fields of invalid headers out of a checksum. It cannot for a hash, which p4c feeds from copies. */
    static Expr ofValidFields(LoweringContext c, CallContext node, Value data, Value algorithm, boolean withPayload) {
        IrBuilder code = c.code();
        List<List<Value>> runs = new ArrayList<>();
        for (Value field : fields(node, data)) {
            if (runs.isEmpty() || !presence(runs.get(runs.size() - 1).get(0)).equals(presence(field))) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(field);
        }
        if (c.objects().optimized
                && !withPayload
                && name(node, algorithm).equals("csum16")
                && runs.stream().allMatch(ChecksumLowering::isWholeWords)) {
            return internetChecksum(code, runs);
        }
        code.run("startHash");
        runs.forEach(run -> code.when(presence(run.get(0)), () -> PacketLowering.write(code, run)));
        if (withPayload) {
            code.run("writeBytes", Ir.load(Intrinsic.CURSOR), Ir.load(Intrinsic.FRAME_END));
        }
        return finish(c, node, algorithm, "checksum");
    }

    private static boolean isWholeWords(List<Value> run) {
        return run.stream().allMatch(field -> field.type().isScalar())
                && run.stream().mapToInt(field -> field.type().width()).sum() % 16 == 0;
    }

    /**
     * Adds the fields up where they are, each shifted to its place in a 16-bit word. Adjusting the old checksum by what
     * changed would be cheaper, but would pass on a wrong one, which BMv2 corrects.
     */
    private static Expr internetChecksum(IrBuilder code, List<List<Value>> runs) {
        int address = code.allocate(1);
        Expr sum = Ir.load(address);
        code.store(address, Ir.ZERO);
        for (List<Value> run : runs) {
            code.when(presence(run.get(0)), () -> {
                int end = 0;
                for (Value field : run) {
                    int width = field.type().width();
                    end += width;
                    for (int low = 0; low < width; low += 32) {
                        Expr piece = WordOps.extract(WordOps.of(field), low, Math.min(32, width - low))
                                .get(0);
                        code.store(address, Ir.op(Op.ADD, sum, Ir.op(Op.SHIFT_LEFT, piece, -end & 15)));
                    }
                }
            });
        }
        // Adding a rotated copy carries the low half into the high one, end around.
        code.store(
                address,
                Ir.op(Op.ADD, sum, Ir.op(Op.OR, Ir.op(Op.SHIFT_LEFT, sum, 32), Ir.op(Op.SHIFT_RIGHT, sum, 32))));
        code.store(address, Ir.op(Op.SHIFT_RIGHT, sum, 32));
        Expr rotated = Ir.op(Op.OR, Ir.op(Op.SHIFT_LEFT, sum, 16), Ir.op(Op.SHIFT_RIGHT, sum, 16));
        return Ir.op(Op.XOR, WordOps.mask(Ir.op(Op.SHIFT_RIGHT, Ir.op(Op.ADD, sum, rotated), 16), 16), 0xffff);
    }

    private static List<Value> fields(CallContext node, Value data) {
        List<Value> fields = PacketLowering.leaves(data);
        for (Value field : fields) {
            if (field.type() instanceof Opaque) {
                throw invalid(node, "cannot hash " + field.type() + ", which has no width");
            }
        }
        return fields;
    }

    private static String name(CallContext node, Value algorithm) {
        return ExternLowering.memberName(Conversions.constant(node, algorithm));
    }

    /** {@code prefix} starts the name by which the control plane knows a custom CRC. */
    private static Expr finish(LoweringContext c, CallContext node, Value algorithm, String prefix) {
        String name = name(node, algorithm);
        String calculation = c.objects().calculation(c.child("", node).key(), prefix);
        if (name.endsWith("_custom")) {
            return c.code()
                    .save(Ir.call(
                            "customCrc",
                            Ir.of(c.objects().customCrc(calculation, name.startsWith("crc16") ? 16 : 32))));
        } else if (!ALGORITHMS.contains(name)) {
            throw unsupported(node, "HashAlgorithm." + name);
        }
        return c.code().save(Ir.call(name));
    }

    private static Expr presence(Value field) {
        for (Place place = field instanceof Place stored ? stored : null; place != null; place = place.parent()) {
            if (place.type().is(Struct.Kind.HEADER)) {
                return place.word(0);
            }
        }
        return Ir.ONE;
    }
}
