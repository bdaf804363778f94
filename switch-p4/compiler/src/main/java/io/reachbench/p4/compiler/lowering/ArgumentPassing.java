package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentsContext;
import io.reachbench.p4.compiler.syntax.P4Parser.DontCareContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ParameterContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ParametersContext;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Symbol.Direction;
import io.reachbench.p4.compiler.types.Symbol.Parameter;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.antlr.v4.runtime.ParserRuleContext;

/** Matches arguments to parameters, and passes them by P4's copy-in, copy-out rule. */
final class ArgumentPassing {
    /** {@code value} is what is copied in. {@code target} is where an out or inout parameter is copied back to. */
    record Argument(Parameter parameter, Value value, Value target) {
        Argument(Parameter parameter, Value value) {
            this(parameter, value, value);
        }
    }

    private record CopyOut(Value target, Place copy) {}

    private ArgumentPassing() {}

    static List<Parameter> parameters(LoweringContext c, ParametersContext node) {
        List<Parameter> parameters = new ArrayList<>();
        for (ParameterContext parameter : node.parameter()) {
            if (Annotations.has(parameter.annotation(), "optional")) {
                throw unsupported(parameter, "@optional parameters");
            }
            Direction direction = parameter.direction == null
                    ? Direction.NONE
                    : Direction.valueOf(parameter.direction.getText().toUpperCase(Locale.ROOT));
            Type type = TypeResolver.resolve(c, parameter.type());
            if (type instanceof Opaque && !type.equals(Opaque.ANY) && direction != Direction.NONE) {
                throw invalid(parameter, "a parameter of type " + type + " cannot have a direction");
            }
            Value fallback =
                    parameter.expression() == null ? null : ExpressionLowering.lower(c, parameter.expression(), type);
            if (fallback != null && (direction.writes() || !Conversions.isKnown(fallback))) {
                throw invalid(
                        parameter, "a default value must be a constant, for a parameter that is not out or inout");
            }
            parameters.add(new Parameter(parameter.name(), direction, type, fallback));
        }
        return parameters;
    }

    /** Evaluates arguments in the order written, and returns them in the order of the parameters. */
    static List<Argument> evaluate(
            LoweringContext c, ParserRuleContext at, List<Parameter> parameters, List<ArgumentContext> given) {
        if (given.size() > parameters.size()) {
            throw invalid(at, "expected " + parameters.size() + " arguments, found " + given.size());
        }
        int lastEffect = ExpressionLowering.lastWithEffects(
                given.stream().map(ArgumentContext::expression).toList());
        Argument[] arguments = new Argument[parameters.size()];
        for (int i = 0; i < given.size(); i++) {
            ArgumentContext node = given.get(i);
            if ((node.name() == null) != (given.get(0).name() == null)) {
                throw invalid(node, "name every argument, or none");
            }
            int position = node.name() == null ? i : position(parameters, node.name());
            if (arguments[position] != null) {
                throw invalid(node, node.name().getText() + " is given twice");
            }
            Parameter parameter = parameters.get(position);
            Value value = evaluate(c, parameter, node.expression());
            boolean mayChange = i < lastEffect && parameter.direction() != Direction.OUT;
            arguments[position] =
                    new Argument(parameter, mayChange ? Assignments.snapshot(c.code(), value) : value, value);
        }
        for (int i = 0; i < arguments.length; i++) {
            Parameter parameter = parameters.get(i);
            if (arguments[i] == null) {
                if (parameter.fallback() == null) {
                    throw invalid(
                            at,
                            "no argument for the parameter " + parameter.name().getText());
                }
                arguments[i] = new Argument(parameter, parameter.fallback());
            }
        }
        return List.of(arguments);
    }

    /** As {@link #evaluate}, for a callee that is built in: the values to read, and the targets to write directly. */
    static List<Value> values(
            LoweringContext c, ParserRuleContext at, List<Parameter> parameters, ArgumentsContext given) {
        return evaluate(c, at, parameters, given.argument()).stream()
                .map(argument -> argument.parameter().direction().writes() ? argument.target() : argument.value())
                .toList();
    }

    private static int position(List<Parameter> parameters, NameContext name) {
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i).name().getText().equals(name.getText())) {
                return i;
            }
        }
        throw invalid(name, "there is no parameter " + name.getText());
    }

    private static Value evaluate(LoweringContext c, Parameter parameter, ExpressionContext node) {
        if (!parameter.direction().writes()) {
            return ExpressionLowering.lower(c, node, parameter.type());
        }
        if (node instanceof DontCareContext
                && parameter.direction() == Direction.OUT
                && !parameter.type().equals(Opaque.ANY)) {
            return c.code().variable(parameter.type());
        }
        Value value = ExpressionLowering.lower(c, node);
        if (!Assignments.isWritable(value)) {
            throw invalid(
                    node,
                    "the argument for " + parameter.name().getText() + " must be something that can be assigned to");
        } else if (!parameter.type().equals(Opaque.ANY) && !parameter.type().equals(value.type())) {
            throw invalid(node, "expected " + parameter.type() + ", found " + value.type());
        }
        return value;
    }

    /** Arguments that let a body be checked without a caller. */
    static List<Argument> placeholders(IrBuilder code, List<Parameter> parameters) {
        return parameters.stream()
                .map(parameter -> new Argument(parameter, code.variable(parameter.type())))
                .toList();
    }

    /**
     * Lowers a body with its parameters bound. An {@code exit} in it still copies out.
     *
     * @param isolated whether the body can reach the caller's variables only through its parameters; if so, an
     *     argument that overlaps no other is passed by reference, which spares copying all headers for each control
     */
    static void pass(
            LoweringContext c,
            List<Argument> arguments,
            Scope declared,
            boolean isolated,
            Consumer<LoweringContext> body) {
        IrBuilder code = c.code();
        Scope scope = declared.child();
        List<CopyOut> copies = new ArrayList<>();
        List<Place> outputs = new ArrayList<>();
        for (Argument argument : arguments) {
            Parameter parameter = argument.parameter();
            Direction direction = parameter.direction();
            Value value = argument.value();
            if (value.type() instanceof Opaque || (direction == Direction.NONE && Conversions.isKnown(value))) {
                scope.declare(parameter.name(), value);
                continue;
            }
            Place place;
            if (isolated
                    && value instanceof Place shared
                    && value.equals(argument.target())
                    && !isOverwritten(argument, arguments)) {
                place = shared;
            } else if (direction == Direction.OUT) {
                place = code.variable(value.type());
                Assignments.clear(code, place);
            } else {
                place = Assignments.copyOf(code, value);
            }
            if (direction.writes() && !place.equals(argument.target())) {
                copies.add(new CopyOut(argument.target(), place));
            } else if (direction == Direction.OUT) {
                outputs.add(place);
            }
            scope.declare(parameter.name(), direction.writes() ? place : place.readOnly());
        }
        outputs.forEach(output -> Assignments.invalidateAll(code, output));
        if (copies.isEmpty()) {
            body.accept(c.in(scope));
            return;
        }
        Runnable copyOut = () -> copies.forEach(out -> Assignments.assign(code, out.target(), out.copy()));
        int exited = code.label();
        int returned = code.label();
        code.block(returned, () -> {
            code.block(exited, () -> {
                body.accept(c.in(scope).exitingTo(exited));
                if (code.isLeft(exited)) {
                    code.leave(returned);
                }
            });
            if (code.isLeft(exited)) {
                copyOut.run();
                code.leave(c.exitLabel());
            }
        });
        copyOut.run();
    }

    private static boolean isOverwritten(Argument argument, List<Argument> all) {
        long writers = all.stream()
                .filter(other ->
                        other.parameter().direction().writes() && mayOverlap(argument.target(), other.target()))
                .count();
        return writers > (argument.parameter().direction().writes() ? 1 : 0);
    }

    private static boolean mayOverlap(Value first, Value second) {
        Place a = extent(first);
        Place b = extent(second);
        return !(a.address() instanceof Ir.Const x && b.address() instanceof Ir.Const y)
                || (x.value() < y.value() + b.type().words()
                        && y.value() < x.value() + a.type().words());
    }

    /** What a write to this value can change. */
    private static Place extent(Value value) {
        Place place = value instanceof Slice slice ? slice.whole() : (Place) value;
        Place parent = place.parent();
        return parent != null && parent.type().is(Struct.Kind.UNION) ? parent : place;
    }
}
