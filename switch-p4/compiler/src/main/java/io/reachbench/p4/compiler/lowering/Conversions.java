package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.types.Symbol;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Bool;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.compiler.types.Type.Field;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Stack;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Choice;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.Group;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.runtime.Arithmetic;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;

/** P4's rules for implicit conversions and for casts. */
final class Conversions {
    private Conversions() {}

    /** Converts implicitly, as assignment and argument passing do. */
    static Value convert(IrBuilder code, ParserRuleContext at, Value value, Type target) {
        Type source = value.type();
        if (source.equals(target) || target.equals(Opaque.ANY)) {
            return value;
        } else if (value instanceof Choice choice) {
            return mapArms(code, choice, arm -> convert(code, at, arm, target));
        } else if (value instanceof Constant constant && source.equals(Opaque.INT) && target instanceof Bits bits) {
            return wrapped(bits, constant.value());
        } else if (source.equals(Opaque.INT) && target instanceof Type.Named named) {
            return retype(convert(code, at, value, named.underlying()), target);
        } else if (value instanceof Constant constant && source instanceof Bits && target.equals(Opaque.INT)) {
            return new Constant(target, constant.value());
        } else if (source instanceof Enumeration enumeration && target.equals(enumeration.underlying())) {
            return retype(value, target);
        } else if (value instanceof Group group && source.equals(Opaque.LIST)) {
            if (target instanceof Struct struct && struct.kind() != Struct.Kind.UNION) {
                return structure(code, at, group, struct);
            } else if (target instanceof Stack) {
                throw unsupported(at, "a list as the value of a header stack");
            }
        }
        throw invalid(at, "expected " + target + ", found " + source);
    }

    private static Group structure(IrBuilder code, ParserRuleContext at, Group group, Struct struct) {
        if (group.members().size() != struct.fields().size()) {
            throw invalid(
                    at,
                    struct + " has " + struct.fields().size() + " fields, not "
                            + group.members().size());
        }
        List<Value> members = new ArrayList<>();
        for (Field field : struct.fields()) {
            int index = group.names().isEmpty() ? members.size() : group.names().indexOf(field.name());
            if (index < 0) {
                throw invalid(at, "no value for the field " + field.name() + " of " + struct);
            }
            code.step();
            members.add(convert(code, at, group.members().get(index), field.type()));
        }
        return new Group(struct, members);
    }

    static Value cast(IrBuilder code, ParserRuleContext at, Value value, Type target) {
        if (value.type().equals(target)) {
            return value;
        } else if (value instanceof Choice choice) {
            return mapArms(code, choice, arm -> cast(code, at, arm, target));
        } else if (value.type() instanceof Type.Named named
                && named.underlying().equals(target)) {
            return retype(value, target);
        } else if (target instanceof Type.Named named) {
            return retype(convert(code, at, value, named.underlying()), target);
        } else if (target instanceof Enumeration enumeration && enumeration.underlying() != null) {
            return retype(convert(code, at, numeric(value), enumeration.underlying()), target);
        }
        Value operand = numeric(value);
        Type source = operand.type();
        Type bit = new Bits(1, false);
        if ((source.equals(Bool.TYPE) && target.equals(bit)) || (source.equals(bit) && target.equals(Bool.TYPE))) {
            return retype(operand, target);
        } else if (source.equals(Opaque.INT) && target.equals(Bool.TYPE)) {
            return Constant.of(integer(at, operand, "an int that is cast to bool", 0, 1) == 1);
        } else if (source instanceof Bits from && target instanceof Bits to) {
            if (from.signed() != to.signed() && from.width() != to.width()) {
                throw invalid(at, "a cast from " + from + " to " + to + " would change both width and sign");
            }
            return resize(code, operand, to);
        }
        return convert(code, at, operand, target);
    }

    /** Truncates or extends a number. */
    static Value resize(IrBuilder code, Value value, Bits target) {
        if (value instanceof Constant constant) {
            return wrapped(target, constant.value());
        }
        return WordOps.computed(code, target, WordOps.extend(value, 0, target.width()));
    }

    static Constant wrapped(Bits type, BigInteger value) {
        return new Constant(type, Arithmetic.wrap(value, type.width(), type.signed()));
    }

    /** The same bits as another type of the same width. */
    static Value retype(Value value, Type type) {
        if (value instanceof Constant constant) {
            return new Constant(type, constant.value());
        } else if (value instanceof Place place) {
            return new Place(type, place.address(), false, place.parent());
        }
        return new Computed(type, WordOps.of(value));
    }

    /** The value without the names that {@code type} declarations gave its type, as a pattern matches it. */
    static Value unnamed(Value value) {
        return value.type() instanceof Type.Named named ? unnamed(retype(value, named.underlying())) : value;
    }

    /** A serializable enum as its underlying type, and anything else as it is. */
    static Value numeric(Value value) {
        return value.type() instanceof Enumeration enumeration && enumeration.underlying() != null
                ? retype(value, enumeration.underlying())
                : value;
    }

    /** The type to which both operands of an operator convert. */
    static Type common(ParserRuleContext at, Value left, Value right) {
        if (left.type().equals(right.type())) {
            return left.type();
        }
        Type a = numeric(left).type();
        Type b = numeric(right).type();
        if (a.equals(b) || isUntyped(b)) {
            return a;
        } else if (isUntyped(a)) {
            return b;
        }
        throw invalid(at, "the operands have different types: " + left.type() + " and " + right.type());
    }

    private static boolean isUntyped(Type type) {
        return type.equals(Opaque.INT) || type.equals(Opaque.LIST);
    }

    private static Value mapArms(IrBuilder code, Choice choice, UnaryOperator<Value> conversion) {
        return choose(code, choice.condition(), conversion.apply(choice.yes()), conversion.apply(choice.no()));
    }

    /** Selects one of two values of one type. */
    static Value choose(IrBuilder code, Expr condition, Value yes, Value no) {
        Type type = yes.type();
        if (type instanceof Opaque) {
            return new Choice(type, code.save(condition), yes, no);
        } else if (type.isScalar() && type.words() == 1) {
            return WordOps.computed(code, type, Ir.choose(condition, WordOps.low(yes), WordOps.low(no)));
        }
        Place result = code.variable(type);
        code.branch(
                condition,
                code.capture(() -> Assignments.initialize(code, result, yes)),
                code.capture(() -> Assignments.initialize(code, result, no)));
        return result.readOnly();
    }

    static boolean isKnown(Value value) {
        if (value instanceof Group group) {
            return group.members().stream().allMatch(Conversions::isKnown);
        }
        return value instanceof Constant || (value.type() instanceof Opaque && !(value instanceof Choice));
    }

    static Constant constant(ParserRuleContext at, Value value) {
        if (value instanceof Constant constant) {
            return constant;
        }
        throw invalid(at, "expected a value known at compile time");
    }

    static int integer(ParserRuleContext at, Symbol symbol, String what, int min, int max) {
        if (!(symbol instanceof Constant constant)
                || !isNumber(numeric(constant).type())) {
            throw invalid(at, what + " must be an integer known at compile time");
        }
        BigInteger value = constant.value();
        if (value.bitLength() >= Integer.SIZE || value.intValue() < min || value.intValue() > max) {
            throw invalid(at, what + " must be from " + min + " to " + max + ", not " + value);
        }
        return value.intValue();
    }

    /** Checks that a value is a number of fixed width, or an {@code int} constant. */
    static Value number(ParserRuleContext at, Value value) {
        Value number = numeric(value);
        if (!isNumber(number.type())) {
            throw invalid(at, "expected a number, found " + value.type());
        } else if (number instanceof Choice) {
            throw invalid(at, "cannot infer the width of this conditional expression; cast one of its arms");
        }
        return number;
    }

    private static boolean isNumber(Type type) {
        return type instanceof Bits || type.equals(Opaque.INT);
    }
}
