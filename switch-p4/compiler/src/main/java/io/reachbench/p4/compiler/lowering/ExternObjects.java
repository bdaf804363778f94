package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.syntax.Diagnostics;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentsContext;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.syntax.P4Parser.MethodContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.PrototypeContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Symbol.ExternType;
import io.reachbench.p4.compiler.types.Symbol.Parameter;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.ExternInstance;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.Slice;
import io.reachbench.p4.runtime.ProgramDescriptor.Cells;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;

/** The externs of core.p4 and v1model.p4 that have instances and methods. */
final class ExternObjects {
    private static final Set<String> KNOWN = Set.of(
            "register", "counter", "meter", "direct_counter", "direct_meter", "action_profile", "action_selector");

    private ExternObjects() {}

    static ExternInstance instantiate(
            LoweringContext c, ArgumentsContext given, ExternType extern, List<Type> types, InstancePath path) {
        ParserRuleContext node = given.getParent();
        String name = extern.name();
        if (!ExternLowering.isBuiltIn(extern.declaration()) || !KNOWN.contains(name)) {
            throw unsupported(node, "the extern " + name);
        }
        Scope scope =
                ExternLowering.bind(node, extern.scope(), extern.declaration().typeParameters(), types, false);
        if (name.equals("register") && !types.get(0).isScalar()) {
            throw unsupported(node, "a register of " + types.get(0));
        }
        List<Parameter> parameters = ArgumentPassing.parameters(
                c.in(scope), extern.declaration().method(0).parameters());
        List<Value> arguments = ArgumentPassing.values(c, node, parameters, given);
        arguments.forEach(argument -> Conversions.constant(node, argument));
        int number =
                switch (name) {
                    case "register" ->
                        c.objects()
                                .array(
                                        node,
                                        path.key(),
                                        new Cells(
                                                path.name(),
                                                Cells.Kind.REGISTER,
                                                size(node, name, arguments),
                                                types.get(0).width()));
                    case "counter" ->
                        c.objects().array(node, path.key(), Cells.counter(path.name(), size(node, name, arguments)));
                    case "meter" ->
                        c.objects().array(node, path.key(), Cells.meter(path.name(), size(node, name, arguments)));
                    case "direct_meter" -> lastColour(c, node);
                    default -> -1;
                };
        return new ExternInstance(extern, scope, path, arguments, number);
    }

    private static int size(ParserRuleContext at, String extern, List<Value> arguments) {
        long size = Conversions.constant(at, arguments.get(0)).value().longValue();
        if (size == 0) {
            throw invalid(at, "a " + extern + " needs at least one cell");
        }
        return (int) Math.min(size, Integer.MAX_VALUE);
    }

    private static int lastColour(LoweringContext c, ParserRuleContext at) {
        if (c.kind() != BodyKind.CONTROL) {
            throw unsupported(at, "a direct meter outside a control");
        }
        int address = c.code().allocate(1);
        c.code().store(address, Ir.ZERO);
        return address;
    }

    /** The number of the array of a direct counter or meter, whose table has this size. */
    static int directCells(LoweringContext c, ParserRuleContext at, ExternInstance direct, int size) {
        String name = direct.path().name();
        boolean counts = direct.extern().name().equals("direct_counter");
        return c.objects().array(at, direct.path().key(), counts ? Cells.counter(name, size) : Cells.meter(name, size));
    }

    /** Passes the packet through a cell of a meter. */
    static Expr colour(IrBuilder code, ExternInstance meter, int array, Expr index) {
        Constant unit = (Constant) meter.arguments().get(meter.arguments().size() - 1);
        Expr amount = ExternLowering.memberName(unit).equals("bytes") ? Ir.call("frameLength") : Ir.ONE;
        return code.save(Ir.call("meter", Ir.of(array), index, amount));
    }

    private static void assignColour(IrBuilder code, CallContext node, Value target, Expr colour) {
        if (!target.type().isScalar()) {
            throw invalid(node, "a meter's colour cannot be put in " + target.type());
        }
        Assignments.assign(
                code,
                target,
                new Computed(
                        target.type(),
                        WordOps.extract(List.of(colour), 0, target.type().width())));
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
        List<Value> arguments = ExternLowering.arguments(c, node, instance.scope(), overloads);
        if (instance.extern().name().startsWith("direct_")) {
            // The table counts and meters its hits. After a miss, a read leaves its target as it is.
            Expr last = Ir.load(instance.number());
            arguments.forEach(target ->
                    code.when(last, () -> assignColour(code, node, target, Ir.op(Op.ADD, last, -1))));
            return Value.NOTHING;
        }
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
                return new Computed(new Bits(32, false), Ir.call("frameLength"));
            }
            case "read", "write", "count", "execute_meter" -> accessCell(c, node, instance, name, arguments);
            default -> throw unsupported(node, instance.type() + "." + name);
        }
        return Value.NOTHING;
    }

    /** As in BMv2, an access out of range does nothing: even the target of a read keeps its value. */
    private static void accessCell(
            LoweringContext c, CallContext node, ExternInstance instance, String method, List<Value> arguments) {
        Value index = Conversions.number(node, Conversions.unnamed(arguments.get(method.equals("read") ? 1 : 0)));
        Expr cell = WordOps.low(Conversions.resize(c.code(), index, new Bits(32, false)));
        c.code()
                .when(
                        Ir.op(
                                Op.LESS,
                                cell,
                                c.objects().arrays.get(instance.number()).size()),
                        () -> {
                            switch (method) {
                                case "read" -> read(c, node, instance, cell, arguments.get(0));
                                case "write" -> write(c, node, instance, cell, arguments.get(1));
                                case "execute_meter" ->
                                    assignColour(
                                            c.code(),
                                            node,
                                            arguments.get(1),
                                            colour(c.code(), instance, instance.number(), cell));
                                default -> c.code().run("count", Ir.of(instance.number()), cell);
                            }
                        });
    }

    private static void read(LoweringContext c, CallContext node, ExternInstance register, Expr index, Value target) {
        IrBuilder code = c.code();
        code.emit(new Ir.RegisterMark(register.number(), Diagnostics.place(node.getStart())));
        Type type = target.type();
        Expr array = Ir.of(register.number());
        if (type.words() == 1) {
            Assignments.assign(
                    code, target, new Computed(type, Ir.call("readCell" + storedBits(c, register), array, index)));
            return;
        }
        Place place = target instanceof Place whole ? whole : code.variable(type);
        code.run("readWideCell", array, index, place.writing(), Ir.of(type.words()));
        if (target instanceof Slice) {
            Assignments.assign(code, target, place);
        }
    }

    private static void write(LoweringContext c, CallContext node, ExternInstance register, Expr index, Value value) {
        IrBuilder code = c.code();
        code.emit(new Ir.RegisterMark(register.number(), Diagnostics.place(node.getStart())));
        code.trace("traceBeforeWrite", Ir.of(register.number()), index);
        int words = value.type().words();
        if (words == 1) {
            code.run("writeCell" + storedBits(c, register), Ir.of(register.number()), index, WordOps.low(value));
        } else {
            Expr source = Assignments.inMemory(code, value).reading();
            code.run("writeWideCell", Ir.of(register.number()), index, source, Ir.of(words));
        }
        code.trace("traceAfterWrite", Ir.of(register.number()), index);
    }

    private static int storedBits(LoweringContext c, ExternInstance register) {
        return c.objects().arrays.get(register.number()).storedBits();
    }
}
