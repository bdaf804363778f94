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
import java.util.List;
import java.util.Set;

/** v1model's {@code hash} and its checksum externs. */
final class ChecksumLowering {
    private static final Set<String> ALGORITHMS = Set.of("crc32", "crc16", "csum16", "xor16", "identity");
    private static final Bits WORD = new Bits(64, false);

    private ChecksumLowering() {}

    /** The arguments are the result, the algorithm, the base, the data and the maximum. */
    static void hash(IrBuilder code, CallContext node, List<Value> arguments) {
        Value result = arguments.get(0);
        code.run("startHash");
        PacketLowering.write(code, fields(node, arguments.get(3)));
        Expr hash = finish(code, node, arguments.get(1));
        Expr limit = WordOps.low(Conversions.resize(code, Conversions.number(node, arguments.get(4)), WORD));
        Expr reduced = limit instanceof Ir.Const known && Long.bitCount(known.value()) == 1
                ? Ir.op(Op.AND, hash, known.value() - 1)
                : Ir.call("reduce", hash, limit);
        Expr base = WordOps.low(Conversions.resize(code, Conversions.number(node, arguments.get(2)), WORD));
        Assignments.assign(code, result, narrowed(code, node, Ir.op(Op.ADD, reduced, base), result.type()));
    }

    /** The arguments are the condition, the data, the checksum and the algorithm. */
    static void update(IrBuilder code, CallContext node, List<Value> arguments, boolean withPayload) {
        code.when(
                WordOps.low(arguments.get(0)),
                () -> Assignments.assign(code, arguments.get(2), checksum(code, node, arguments, withPayload)));
    }

    static void verify(IrBuilder code, CallContext node, List<Value> arguments, boolean withPayload) {
        code.when(WordOps.low(arguments.get(0)), () -> {
            Value expected = checksum(code, node, arguments, withPayload);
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

    /** BMv2 leaves the fields of invalid headers out of a checksum. It cannot for a hash, which p4c feeds from copies. */
    private static Value checksum(IrBuilder code, CallContext node, List<Value> arguments, boolean withPayload) {
        List<Value> fields = fields(node, arguments.get(1));
        code.run("startHash");
        for (int start = 0, end = 0; start < fields.size(); start = end) {
            Expr present = presence(fields.get(start));
            while (end < fields.size() && presence(fields.get(end)).equals(present)) {
                end++;
            }
            List<Value> run = fields.subList(start, end);
            code.when(present, () -> PacketLowering.write(code, run));
        }
        if (withPayload) {
            code.run("writePayload");
        }
        Value stored = arguments.get(2);
        return narrowed(code, node, finish(code, node, arguments.get(3)), stored.type());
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

    private static Expr finish(IrBuilder code, CallContext node, Value algorithm) {
        String name = ExternLowering.memberName(Conversions.constant(node, algorithm));
        if (!ALGORITHMS.contains(name)) {
            throw unsupported(node, "HashAlgorithm." + name);
        }
        return code.save(Ir.call(name));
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
