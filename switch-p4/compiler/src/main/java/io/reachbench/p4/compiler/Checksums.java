package io.reachbench.p4.compiler;

import static io.reachbench.p4.compiler.Errors.invalid;
import static io.reachbench.p4.compiler.Errors.unsupported;

import io.reachbench.p4.compiler.Ir.Expr;
import io.reachbench.p4.compiler.Ir.Op;
import io.reachbench.p4.compiler.P4Parser.CallContext;
import io.reachbench.p4.compiler.Type.Bits;
import io.reachbench.p4.compiler.Type.Opaque;
import io.reachbench.p4.compiler.Type.Struct;
import io.reachbench.p4.compiler.Value.Computed;
import io.reachbench.p4.compiler.Value.Place;
import io.reachbench.p4.runtime.Intrinsic;
import java.util.List;
import java.util.Set;

/** v1model's {@code hash} and its checksum externs. */
final class Checksums {
    private static final Set<String> ALGORITHMS = Set.of("crc32", "crc16", "csum16", "xor16", "identity");
    private static final Bits WORD = new Bits(64, false);

    private Checksums() {}

    static void hash(Code code, CallContext node, Value result, Value algorithm, Value base, Value data, Value max) {
        code.run("startHash");
        Packets.write(code, fields(node, data));
        Expr hash = finish(code, node, algorithm);
        Expr limit = Words.low(Typing.resize(code, Typing.number(node, max), WORD));
        Expr reduced = limit instanceof Ir.Const known && Long.bitCount(known.value()) == 1
                ? Ir.op(Op.AND, hash, known.value() - 1)
                : Ir.call("reduce", hash, limit);
        Expr sum = Ir.op(Op.ADD, reduced, Words.low(Typing.resize(code, Typing.number(node, base), WORD)));
        Assignments.assign(code, result, narrowed(code, node, sum, result.type()));
    }

    /** The arguments are the condition, the data, the checksum and the algorithm. */
    static void update(Code code, CallContext node, List<Value> arguments, boolean withPayload) {
        Value checksum = arguments.get(2);
        code.when(Words.low(arguments.get(0)), () -> {
            Expr computed = checksum(code, node, arguments, withPayload);
            Assignments.assign(code, checksum, narrowed(code, node, computed, checksum.type()));
        });
    }

    static void verify(Code code, CallContext node, List<Value> arguments, boolean withPayload) {
        Value checksum = arguments.get(2);
        code.when(Words.low(arguments.get(0)), () -> {
            Expr computed = checksum(code, node, arguments, withPayload);
            Value expected = narrowed(code, node, computed, checksum.type());
            code.when(
                    Ir.not(Words.equal(code, Words.of(expected), Words.of(checksum))),
                    () -> code.store(Intrinsic.CHECKSUM_ERROR, Ir.ONE));
        });
    }

    private static Value narrowed(Code code, CallContext node, Expr word, Type type) {
        if (!(type instanceof Bits bits)) {
            throw invalid(node, "the result must be a bit<W>, not " + type);
        }
        return Typing.resize(code, new Computed(WORD, code.save(word)), bits);
    }

    /** BMv2 leaves the fields of invalid headers out of a checksum. It cannot for a hash, which p4c feeds from copies. */
    private static Expr checksum(Code code, CallContext node, List<Value> arguments, boolean withPayload) {
        List<Value> fields = fields(node, arguments.get(1));
        code.run("startHash");
        for (int start = 0, end = 0; start < fields.size(); start = end) {
            Expr present = presence(fields.get(start));
            while (end < fields.size() && presence(fields.get(end)).equals(present)) {
                end++;
            }
            List<Value> run = fields.subList(start, end);
            code.when(present, () -> Packets.write(code, run));
        }
        if (withPayload) {
            code.run("writePayload");
        }
        return finish(code, node, arguments.get(3));
    }

    private static List<Value> fields(CallContext node, Value data) {
        List<Value> fields = Packets.leaves(data);
        for (Value field : fields) {
            if (field.type() instanceof Opaque) {
                throw invalid(node, "cannot hash " + field.type() + ", which has no width");
            }
        }
        return fields;
    }

    private static Expr finish(Code code, CallContext node, Value algorithm) {
        String name = Externs.memberName(node, algorithm);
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
