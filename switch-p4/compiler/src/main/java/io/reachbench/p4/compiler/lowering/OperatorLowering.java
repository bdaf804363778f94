package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Bool;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Type.Varbit;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.Slice;
import io.reachbench.p4.runtime.Arithmetic;
import io.reachbench.p4.runtime.Arithmetic.Operator;
import java.math.BigInteger;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/** Checks and lowers operators, given their operands' values. Operators on constants give constants. */
final class OperatorLowering {
    private OperatorLowering() {}

    static Value unary(IrBuilder code, ParserRuleContext at, String operator, Value operand) {
        if (operator.equals("!")) {
            return not(Conversions.convert(code, at, operand, Bool.TYPE));
        }
        Value number = Conversions.number(at, operand);
        if (operator.equals("~") && number.type().equals(Opaque.INT)) {
            throw invalid(at, "~ needs an operand with a width");
        }
        return switch (operator) {
            case "-" -> binary(code, at, "-", Constant.of(Opaque.INT, 0), number);
            case "~" -> binary(code, at, "^", Constant.of(Opaque.INT, -1), number);
            default -> Conversions.retype(number, number.type());
        };
    }

    private static Value not(Value truth) {
        return truth instanceof Constant known
                ? Constant.of(known.value().signum() == 0)
                : new Computed(Bool.TYPE, Ir.not(WordOps.low(truth)));
    }

    /** Any binary operator but {@code &&} and {@code ||}. */
    static Value binary(IrBuilder code, ParserRuleContext at, String operator, Value left, Value right) {
        return switch (operator) {
            case "==" -> equal(code, at, left, right);
            case "!=" -> not(equal(code, at, left, right));
            case "<" -> arithmetic(code, at, Operator.LESS, left, right);
            case ">" -> arithmetic(code, at, Operator.LESS, right, left);
            case "<=" -> not(arithmetic(code, at, Operator.LESS, right, left));
            case ">=" -> not(arithmetic(code, at, Operator.LESS, left, right));
            case "+" -> arithmetic(code, at, Operator.ADD, left, right);
            case "-" -> arithmetic(code, at, Operator.SUBTRACT, left, right);
            case "*" -> arithmetic(code, at, Operator.MULTIPLY, left, right);
            case "/" -> arithmetic(code, at, Operator.DIVIDE, left, right);
            case "%" -> arithmetic(code, at, Operator.REMAINDER, left, right);
            case "|+|" -> arithmetic(code, at, Operator.SATURATING_ADD, left, right);
            case "|-|" -> arithmetic(code, at, Operator.SATURATING_SUBTRACT, left, right);
            case "&" -> arithmetic(code, at, Operator.AND, left, right);
            case "|" -> arithmetic(code, at, Operator.OR, left, right);
            case "^" -> arithmetic(code, at, Operator.XOR, left, right);
            case "<<" ->
                shift(code, at, Operator.SHIFT_LEFT, Conversions.number(at, left), Conversions.number(at, right));
            case ">>" ->
                shift(code, at, Operator.SHIFT_RIGHT, Conversions.number(at, left), Conversions.number(at, right));
            case "++" -> concatenate(code, at, Conversions.number(at, left), Conversions.number(at, right));
            default -> throw new AssertionError(operator);
        };
    }

    private static Value equal(IrBuilder code, ParserRuleContext at, Value left, Value right) {
        Type type = Conversions.common(at, left, right);
        Value a = Conversions.convert(code, at, left, type);
        Value b = Conversions.convert(code, at, right, type);
        if (a instanceof Constant x && b instanceof Constant y) {
            return Constant.of(x.value().equals(y.value()));
        } else if (type.equals(Opaque.LIST)) {
            throw unsupported(at, "comparing two lists");
        } else if (type instanceof Opaque) {
            throw invalid(at, "cannot compare these values of type " + type);
        }
        return WordOps.computed(code, Bool.TYPE, same(code, a, b));
    }

    private static Expr same(IrBuilder code, Value left, Value right) {
        if (left.type().isScalar() || left.type() instanceof Varbit) {
            return WordOps.equal(code, WordOps.of(left), WordOps.of(right));
        }
        Place a = Assignments.inMemory(code, left);
        Place b = Assignments.inMemory(code, right);
        List<Place> ours = a.parts();
        List<Place> theirs = b.parts();
        Expr all = Ir.ONE;
        for (int i = 0; i < ours.size(); i++) {
            all = code.bounded(Ir.op(Op.AND, all, same(code, ours.get(i), theirs.get(i))));
        }
        // Two invalid headers are equal whatever their fields hold.
        return a.type().is(Struct.Kind.HEADER)
                ? Ir.choose(a.word(0), Ir.op(Op.AND, b.word(0), all), Ir.not(b.word(0)))
                : all;
    }

    private static Value arithmetic(IrBuilder code, ParserRuleContext at, Operator operator, Value left, Value right) {
        Type type = Conversions.common(at, Conversions.numeric(left), Conversions.numeric(right));
        Value a = Conversions.number(at, Conversions.convert(code, at, left, type));
        Value b = Conversions.number(at, Conversions.convert(code, at, right, type));
        boolean divides = operator == Operator.DIVIDE || operator == Operator.REMAINDER;
        if (divides
                && (isNegative(a)
                        || isNegative(b)
                        || (b instanceof Constant divisor && divisor.value().signum() == 0))) {
            throw invalid(at, "division needs a dividend that is not negative and a positive divisor");
        }
        if (a instanceof Constant x && b instanceof Constant y) {
            return fold(at, operator, x, y.value());
        }
        Bits bits = (Bits) type;
        Type result = operator == Operator.LESS ? Bool.TYPE : bits;
        return switch (operator) {
            case AND -> WordOps.computed(code, bits, WordOps.zip(Op.AND, WordOps.of(a), WordOps.of(b)));
            case OR -> WordOps.computed(code, bits, WordOps.zip(Op.OR, WordOps.of(a), WordOps.of(b)));
            case XOR -> WordOps.computed(code, bits, WordOps.zip(Op.XOR, WordOps.of(a), WordOps.of(b)));
            case DIVIDE, REMAINDER -> divide(code, at, operator, bits, a, b);
            default ->
                bits.words() > 1
                        ? wide(code, operator, bits, a, b)
                        : WordOps.computed(code, result, narrow(operator, bits, WordOps.low(a), WordOps.low(b)));
        };
    }

    private static boolean isNegative(Value value) {
        return value instanceof Constant constant && constant.value().signum() < 0;
    }

    private static Constant fold(ParserRuleContext at, Operator operator, Constant left, BigInteger right) {
        if (left.type() instanceof Bits bits) {
            BigInteger result = Arithmetic.exact(operator, left.value(), right, bits.width(), bits.signed());
            return operator == Operator.LESS ? new Constant(Bool.TYPE, result) : Conversions.wrapped(bits, result);
        } else if (operator == Operator.SATURATING_ADD || operator == Operator.SATURATING_SUBTRACT) {
            throw invalid(at, "saturating arithmetic needs an operand with a width");
        }
        BigInteger result = Arithmetic.exact(operator, left.value(), right, 0, true);
        if (result.bitLength() > Limits.WIDTH_BITS + 1) {
            throw tooLarge(at, "bits in a value", Limits.WIDTH_BITS);
        }
        return new Constant(operator == Operator.LESS ? Bool.TYPE : Opaque.INT, result);
    }

    private static Expr narrow(Operator operator, Bits type, Expr a, Expr b) {
        int width = type.width();
        return switch (operator) {
            case ADD -> WordOps.mask(Ir.op(Op.ADD, a, b), width);
            case SUBTRACT -> WordOps.mask(Ir.op(Op.SUBTRACT, a, b), width);
            case MULTIPLY -> WordOps.mask(Ir.op(Op.MULTIPLY, a, b), width);
            case SATURATING_ADD -> Ir.call("saturatingAdd", a, b, Ir.of(width), Ir.of(type.signed()));
            case SATURATING_SUBTRACT -> Ir.call("saturatingSubtract", a, b, Ir.of(width), Ir.of(type.signed()));
            case LESS -> {
                if (type.signed()) {
                    yield Ir.op(Op.LESS, WordOps.signExtend(a, width), WordOps.signExtend(b, width));
                }
                yield width == 64 ? Ir.lessUnsigned(a, b) : Ir.op(Op.LESS, a, b);
            }
            default -> throw new AssertionError(operator);
        };
    }

    private static Value wide(IrBuilder code, Operator operator, Bits type, Value a, Value b) {
        Place result = code.variable(type);
        Expr left = Assignments.inMemory(code, a).reading();
        Expr right = Assignments.inMemory(code, b).reading();
        Expr width = Ir.of(type.width());
        code.run("wide", Ir.of(operator.ordinal()), result.writing(), left, right, width, Ir.of(type.signed()));
        return operator == Operator.LESS ? new Computed(Bool.TYPE, result.word(0)) : result.readOnly();
    }

    /** BMv2 cannot divide, so p4c accepts only the divisions that it can turn into shifts and masks. */
    private static Value divide(IrBuilder code, ParserRuleContext at, Operator operator, Bits type, Value a, Value b) {
        if (a instanceof Constant zero && zero.value().signum() == 0) {
            return a;
        }
        if (type.signed() || !(b instanceof Constant divisor) || divisor.value().bitCount() != 1) {
            throw unsupported(at, "division at run time, except of a bit<W> by a constant power of two");
        }
        if (operator == Operator.DIVIDE) {
            int places = divisor.value().getLowestSetBit();
            return shift(code, at, Operator.SHIFT_RIGHT, a, Constant.of(Opaque.INT, places));
        }
        return arithmetic(
                code, at, Operator.AND, a, new Constant(type, divisor.value().subtract(BigInteger.ONE)));
    }

    private static Value shift(IrBuilder code, ParserRuleContext at, Operator operator, Value value, Value amount) {
        if (isNegative(amount) || (!(amount instanceof Constant) && amount.type() instanceof Bits by && by.signed())) {
            throw invalid(at, "a shift amount must be unsigned");
        }
        boolean left = operator == Operator.SHIFT_LEFT;
        if (amount instanceof Constant known) {
            int places = known.value()
                    .min(BigInteger.valueOf(4L * Limits.WIDTH_BITS))
                    .intValue();
            if (value instanceof Constant constant) {
                return fold(at, operator, constant, BigInteger.valueOf(places));
            }
            int width = value.type().width();
            return WordOps.computed(
                    code,
                    value.type(),
                    left ? WordOps.extract(WordOps.of(value), -places, width) : WordOps.extend(value, places, width));
        }
        if (!(value.type() instanceof Bits type)) {
            throw invalid(at, "a value shifted by a run-time amount needs a width");
        }
        int width = type.width();
        Expr places = WordOps.atMost(code, amount, width);
        if (type.words() > 1) {
            return wide(code, operator, type, value, new Computed(type, WordOps.extract(List.of(places), 0, width)));
        }
        // The JVM takes shift amounts modulo 64.
        Expr word = WordOps.low(value);
        Expr inRange = width < 64 ? Ir.ONE : Ir.op(Op.LESS, places, 64);
        Expr shifted = !left && type.signed()
                ? Ir.op(Op.SHIFT_RIGHT_SIGNED, WordOps.signExtend(word, width), Ir.choose(inRange, places, Ir.of(63)))
                : Ir.choose(inRange, Ir.op(left ? Op.SHIFT_LEFT : Op.SHIFT_RIGHT, word, places), Ir.ZERO);
        return WordOps.computed(code, type, WordOps.mask(shifted, width));
    }

    private static Value concatenate(IrBuilder code, ParserRuleContext at, Value high, Value low) {
        if (!(high.type() instanceof Bits upper) || !(low.type() instanceof Bits lower)) {
            throw invalid(at, "++ needs operands with widths");
        }
        Bits type = new Bits(TypeResolver.checkWidth(at.getStart(), upper.width() + lower.width()), upper.signed());
        if (high instanceof Constant a && low instanceof Constant b) {
            return Conversions.wrapped(type, a.bits().shiftLeft(lower.width()).or(b.bits()));
        }
        List<Expr> top = WordOps.extract(WordOps.of(high), -lower.width(), type.width());
        List<Expr> bottom = WordOps.extract(WordOps.of(low), 0, type.width());
        return WordOps.computed(code, type, WordOps.zip(Op.OR, top, bottom));
    }

    static Value slice(IrBuilder code, Value value, int high, int low) {
        Bits type = new Bits(high - low + 1, false);
        if (value instanceof Constant constant) {
            return Conversions.wrapped(type, constant.value().shiftRight(low));
        } else if (value instanceof Place place) {
            return new Slice(type, place, low);
        } else if (value instanceof Slice slice) {
            return new Slice(type, slice.whole(), slice.low() + low);
        }
        return WordOps.computed(code, type, WordOps.extract(WordOps.of(value), low, type.width()));
    }
}
