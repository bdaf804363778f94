package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.PrototypeContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TypeParametersContext;
import io.reachbench.p4.compiler.syntax.SourceFile;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Symbol.ExternFunction;
import io.reachbench.p4.compiler.types.Symbol.TypeName;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.runtime.Intrinsic;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The extern functions of core.p4 and v1model.p4. Their declarations there give the types; this gives the meaning. */
final class ExternLowering {

    private ExternLowering() {}

    static boolean isBuiltIn(ParserRuleContext declaration) {
        return SourceFile.BUILT_IN.contains(
                declaration.getStart().getInputStream().getSourceName());
    }

    /** Binds type parameters. If they are {@code inferred}, giving none lets each take the type of its argument. */
    static Scope bind(
            ParserRuleContext at,
            Scope outer,
            @Nullable TypeParametersContext declared,
            List<Type> types,
            boolean inferred) {
        List<NameContext> names = declared == null ? List.of() : declared.name();
        if (types.size() != names.size() && !(inferred && types.isEmpty())) {
            throw invalid(at, "expected " + names.size() + " type arguments, found " + types.size());
        }
        Scope scope = outer.child();
        for (int i = 0; i < names.size(); i++) {
            scope.declare(names.get(i), new TypeName(types.isEmpty() ? Opaque.ANY : types.get(i)));
        }
        return scope;
    }

    static List<Value> arguments(LoweringContext c, CallContext node, Scope scope, List<PrototypeContext> overloads) {
        List<ArgumentContext> given = node.arguments().argument();
        PrototypeContext prototype = overloads.stream()
                .filter(overload -> overload.parameters().parameter().size() == given.size())
                .findFirst()
                .orElse(overloads.get(0));
        if (!isBuiltIn(prototype)) {
            throw unsupported(node, "the extern " + prototype.name().getText());
        }
        List<Type> types = TypeResolver.resolveAll(c, node.type());
        LoweringContext declared = c.in(bind(node, scope, prototype.typeParameters(), types, true));
        return ArgumentPassing.values(
                c, node, ArgumentPassing.parameters(declared, prototype.parameters()), node.arguments());
    }

    static Value call(LoweringContext c, CallContext node, ExternFunction function) {
        IrBuilder code = c.code();
        String name = function.overloads().get(0).name().getText();

        if (c.objects().deparsing) {
            // BMv2 runs no extern there.
            throw unsupported(node, "the extern " + name + " in a deparser");
        }
        List<Value> arguments = arguments(c, node, function.scope(), function.overloads());
        switch (name) {
            case "verify" -> {
                if (c.kind() != BodyKind.PARSER) {
                    throw invalid(node, "verify can be used only in a parser");
                }
                ParserLowering.require(c, WordOps.low(arguments.get(0)), arguments.get(1));
            }
            case "static_assert" -> {
                if (Conversions.constant(node, arguments.get(0)).value().signum() == 0) {
                    throw invalid(node, "failed: " + node.getText());
                }
                return Constant.of(true);
            }
            case "mark_to_drop" -> {
                Expr standard = arguments.isEmpty() ? Ir.ZERO : ((Place) arguments.get(0)).address();
                code.store(Ir.op(Op.ADD, standard, Intrinsic.EGRESS_SPEC), Ir.of(Intrinsic.DROP_PORT));
                code.store(Ir.op(Op.ADD, standard, Intrinsic.MCAST_GRP), Ir.ZERO);
            }
            case "truncate" -> request(code, Intrinsic.TRUNCATE_LENGTH, WordOps.low(arguments.get(0)));
            case "clone", "clone_preserving_field_list", "clone3" -> {
                // BMv2 goes by the stage in which the call is made, and ignores the clone type.
                request(code, Intrinsic.CLONE_SESSION, WordOps.low(arguments.get(1)));
                Expr kept = arguments.size() > 2 ? fieldList(c, node, name, arguments.get(2)) : Ir.of(-1);
                request(code, Intrinsic.CLONE_FIELD_LIST, kept);
            }
            case "resubmit_preserving_field_list", "resubmit" ->
                request(code, Intrinsic.RESUBMIT_FIELD_LIST, fieldList(c, node, name, arguments.get(0)));
            case "recirculate_preserving_field_list", "recirculate" ->
                request(code, Intrinsic.RECIRCULATE_FIELD_LIST, fieldList(c, node, name, arguments.get(0)));
            case "assert", "assume" ->
                code.when(Ir.not(WordOps.low(arguments.get(0))), () -> c.fail(node, name + " failed"));
            case "digest" -> MessageLowering.digest(c, node, arguments.get(0), arguments.get(1));
            case "log_msg" -> MessageLowering.log(c, node, arguments);
            case "random" -> random(code, node, arguments);
            case "hash" -> ChecksumLowering.hash(c, node, arguments);
            case "update_checksum", "update_checksum_with_payload" ->
                ChecksumLowering.update(c, node, arguments, name.endsWith("payload"));
            case "verify_checksum", "verify_checksum_with_payload" ->
                ChecksumLowering.verify(c, node, arguments, name.endsWith("payload"));
            default -> throw unsupported(node, "the extern " + name);
        }
        return Value.NOTHING;
    }

    private static void request(IrBuilder code, int address, Expr argument) {
        code.store(address, Ir.op(Op.ADD, argument, 1));
    }

    /** The deprecated calls name the fields themselves, and get a list whose index no program can give. */
    private static Expr fieldList(LoweringContext c, CallContext node, String function, Value argument) {
        if (function.endsWith("field_list")) {
            return Ir.of(Conversions.integer(node, argument, "a field list's index", 0, Limits.FIELD_LIST_INDEX));
        }
        List<Integer> addresses = new ArrayList<>();
        for (Value field : PacketLowering.leaves(argument)) {
            int address = field instanceof Place place ? IrTree.fixed(place.address()) : -1;
            if (address < 0 || address >= c.objects().metadataEnd) {
                throw unsupported(node, function + " with anything but fields of the packet's metadata");
            }
            IntStream.range(address, address + field.type().words()).forEach(addresses::add);
        }
        int index = Limits.FIELD_LIST_INDEX + 1 + c.objects().fieldLists.size();
        c.objects().fieldLists.put(index, addresses);
        return Ir.of(index);
    }

    private static void random(IrBuilder code, CallContext node, List<Value> arguments) {
        Value result = arguments.get(0);
        if (!(result.type() instanceof Bits type) || type.signed() || type.words() > 1) {
            throw unsupported(node, "a random " + result.type() + "; use a bit<W> of at most 64 bits");
        }
        Expr low = WordOps.low(Conversions.convert(code, node, arguments.get(1), type));
        Expr high = WordOps.low(Conversions.convert(code, node, arguments.get(2), type));
        code.when(
                Ir.not(Ir.lessUnsigned(high, low)),
                () -> Assignments.assign(code, result, new Computed(type, code.save(Ir.call("random", low, high)))));
    }

    /** The name of a member of a plain enum. */
    static String memberName(Constant member) {
        return List.copyOf(((Enumeration) member.type()).members().keySet())
                .get(member.value().intValue());
    }
}
