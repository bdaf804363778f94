package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.syntax.Diagnostics;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.syntax.P4Parser.InstanceDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.MethodContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.PrototypeContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TypeArgumentsContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TypeParametersContext;
import io.reachbench.p4.compiler.syntax.SourceFile;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Symbol.ExternFunction;
import io.reachbench.p4.compiler.types.Symbol.ExternType;
import io.reachbench.p4.compiler.types.Symbol.Parameter;
import io.reachbench.p4.compiler.types.Symbol.TypeName;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.ExternInstance;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.Slice;
import io.reachbench.p4.runtime.Intrinsic;
import io.reachbench.p4.runtime.ProgramDescriptor;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The externs of core.p4 and v1model.p4. Their declarations there give the types; this gives the meaning. */
final class ExternLowering {
    private static final Set<String> REFUSED_FUNCTIONS =
            Set.of("digest", "clone3", "resubmit", "recirculate", "assert", "assume", "log_msg");

    private ExternLowering() {}

    static boolean isBuiltIn(ParserRuleContext declaration) {
        return SourceFile.BUILT_IN.contains(
                declaration.getStart().getInputStream().getSourceName());
    }

    static ExternInstance instantiate(
            LoweringContext c, InstanceDeclarationContext node, ExternType extern, InstancePath path) {
        boolean counter = extern.name().equals("counter");
        if (!isBuiltIn(extern.declaration()) || !(counter || extern.name().equals("register"))) {
            throw unsupported(node, "the extern " + extern.name());
        }
        TypeArgumentsContext written = node.type().typeArguments();
        List<Type> types = written == null ? List.of() : TypeResolver.resolveAll(c, written.type());
        Scope scope = bind(node, extern.scope(), extern.declaration().typeParameters(), types, false);
        if (!counter && !types.get(0).isScalar()) {
            throw unsupported(node, "a register of " + types.get(0));
        }
        List<Parameter> parameters = ArgumentPassing.parameters(
                c.in(scope), extern.declaration().method(0).parameters());
        Value sizeArgument =
                ArgumentPassing.values(c, node, parameters, node.arguments()).get(0);
        int size =
                (int) Math.min(Conversions.constant(node, sizeArgument).value().longValue(), Integer.MAX_VALUE);
        if (size == 0) {
            throw invalid(node, "a " + extern.name() + " needs at least one cell");
        }
        int width = counter ? 2 * Long.SIZE : types.get(0).width();
        ProgramDescriptor.Cells cells = new ProgramDescriptor.Cells(path.name(), counter, size, width);
        return new ExternInstance(extern, scope, c.objects().array(node, path.key(), cells), size);
    }

    /** Binds type parameters. If they are {@code inferred}, giving none lets each take the type of its argument. */
    private static Scope bind(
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

    private static List<Value> arguments(
            LoweringContext c, CallContext node, Scope scope, List<PrototypeContext> overloads) {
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

    static Value call(LoweringContext c, CallContext node, ExternInstance instance, NameContext method) {
        IrBuilder code = c.code();
        String name = method.getText();
        List<PrototypeContext> overloads = instance.extern().declaration().method().stream()
                .map(MethodContext::prototype)
                .filter(prototype ->
                        prototype != null && prototype.name().getText().equals(name))
                .toList();
        if (overloads.isEmpty()) {
            throw invalid(method, instance.type() + " has no method " + name);
        }
        if (instance.extern().name().equals("packet_in") && c.kind() != BodyKind.PARSER) {
            throw unsupported(node, "reading the packet outside a parser");
        }
        List<Value> arguments = arguments(c, node, instance.scope(), overloads);
        switch (name) {
            case "extract" ->
                PacketLowering.extract(c, node, arguments.get(0), arguments.size() > 1 ? arguments.get(1) : null);
            case "advance" -> PacketLowering.advance(c, node, arguments.get(0));
            case "emit" -> PacketLowering.emit(code, node, arguments.get(0));
            case "lookahead" -> {
                return PacketLowering.lookahead(
                        c, node, node.type().isEmpty() ? Opaque.ANY : TypeResolver.resolve(c, node.type(0)));
            }
            case "length" -> {
                return new Computed(new Bits(32, false), Ir.call("packetLength"));
            }
            case "read", "write", "count" -> accessCell(c, node, instance, name, arguments);
            default -> throw unsupported(node, instance.type() + "." + name);
        }
        return Value.NOTHING;
    }

    /** As in BMv2, an access out of range does nothing: even the target of a read keeps its value. */
    private static void accessCell(
            LoweringContext c, CallContext node, ExternInstance instance, String method, List<Value> arguments) {
        Value index = Conversions.number(node, arguments.get(method.equals("read") ? 1 : 0));
        Expr cell = WordOps.low(Conversions.resize(c.code(), index, new Bits(32, false)));
        c.code().when(Ir.op(Op.LESS, cell, instance.size()), () -> {
            switch (method) {
                case "read" -> read(c, node, instance, cell, arguments.get(0));
                case "write" -> write(c, node, instance, cell, arguments.get(1));
                default -> c.code().run("count", Ir.of(instance.array()), cell);
            }
        });
    }

    private static void read(LoweringContext c, CallContext node, ExternInstance register, Expr index, Value target) {
        IrBuilder code = c.code();
        code.emit(new Ir.RegisterMark(register.array(), Diagnostics.place(node.getStart())));
        Type type = target.type();
        Expr array = Ir.of(register.array());
        if (type.words() == 1) {
            Assignments.assign(
                    code, target, new Computed(type, Ir.call("readCell" + storedBits(c, register), array, index)));
            return;
        }
        Place place = target instanceof Place whole ? whole : code.variable(type);
        code.run("readWideCell", array, index, place.address(), Ir.of(type.words()));
        if (target instanceof Slice) {
            Assignments.assign(code, target, place);
        }
    }

    private static void write(LoweringContext c, CallContext node, ExternInstance register, Expr index, Value value) {
        IrBuilder code = c.code();
        code.emit(new Ir.RegisterMark(register.array(), Diagnostics.place(node.getStart())));
        code.trace("traceBeforeWrite", Ir.of(register.array()), index);
        int words = value.type().words();
        if (words == 1) {
            code.run("writeCell" + storedBits(c, register), Ir.of(register.array()), index, WordOps.low(value));
        } else {
            Expr source = Assignments.inMemory(code, value).address();
            code.run("writeWideCell", Ir.of(register.array()), index, source, Ir.of(words));
        }
        code.trace("traceAfterWrite", Ir.of(register.array()), index);
    }

    private static int storedBits(LoweringContext c, ExternInstance register) {
        return c.objects().arrays.get(register.array()).storedBits();
    }

    static Value call(LoweringContext c, CallContext node, ExternFunction function) {
        IrBuilder code = c.code();
        String name = function.overloads().get(0).name().getText();
        if (REFUSED_FUNCTIONS.contains(name)) {
            throw unsupported(node, "the extern " + name);
        }
        if (c.objects().deparsing) {
            // A hash would share the buffer that emit writes to, and BMv2 runs no extern there either.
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
            case "clone", "clone_preserving_field_list" -> {
                // BMv2 goes by the stage in which the call is made, and ignores the clone type.
                request(code, Intrinsic.CLONE_SESSION, WordOps.low(arguments.get(1)));
                Expr kept = arguments.size() > 2 ? fieldList(node, arguments.get(2)) : Ir.of(-1);
                request(code, Intrinsic.CLONE_FIELD_LIST, kept);
            }
            case "resubmit_preserving_field_list" ->
                request(code, Intrinsic.RESUBMIT_FIELD_LIST, fieldList(node, arguments.get(0)));
            case "recirculate_preserving_field_list" ->
                request(code, Intrinsic.RECIRCULATE_FIELD_LIST, fieldList(node, arguments.get(0)));
            case "random" -> random(code, node, arguments);
            case "hash" -> ChecksumLowering.hash(code, node, arguments);
            case "update_checksum", "update_checksum_with_payload" ->
                ChecksumLowering.update(code, node, arguments, name.endsWith("payload"));
            case "verify_checksum", "verify_checksum_with_payload" ->
                ChecksumLowering.verify(code, node, arguments, name.endsWith("payload"));
            default -> throw unsupported(node, "the extern " + name);
        }
        return Value.NOTHING;
    }

    private static void request(IrBuilder code, int address, Expr argument) {
        code.store(address, Ir.op(Op.ADD, argument, 1));
    }

    private static Expr fieldList(CallContext node, Value index) {
        return Ir.of(Conversions.integer(node, index, "a field list's index", 0, Limits.FIELD_LIST_INDEX));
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
