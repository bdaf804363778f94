package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.syntax.P4Parser.BinaryContext;
import io.reachbench.p4.compiler.syntax.P4Parser.BooleanContext;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.syntax.P4Parser.CastContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ConditionalContext;
import io.reachbench.p4.compiler.syntax.P4Parser.DontCareContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ErrorMemberContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.IndexContext;
import io.reachbench.p4.compiler.syntax.P4Parser.IntegerContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ListContext;
import io.reachbench.p4.compiler.syntax.P4Parser.MemberContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ParenthesizedContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ReferenceContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StringContext;
import io.reachbench.p4.compiler.syntax.P4Parser.UnaryContext;
import io.reachbench.p4.compiler.types.Symbol.TypeName;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Bool;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.compiler.types.Type.Field;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Stack;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.Group;
import io.reachbench.p4.compiler.types.Value.Place;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;

/** Checks and lowers expressions, with side effects from left to right. */
final class ExpressionLowering {
    private static final Bits BIT_32 = new Bits(32, false);
    private static final Set<String> QUEUE_FIELDS =
            Set.of("enq_timestamp", "enq_qdepth", "deq_timedelta", "deq_qdepth", "egress_global_timestamp");

    private ExpressionLowering() {}

    static Value lower(LoweringContext c, ExpressionContext node) {
        c.code().enter(node);
        Value value = dispatch(c, node);
        c.code().exit();
        return value;
    }

    static Value lower(LoweringContext c, ExpressionContext node, Type expected) {
        return Conversions.convert(c.code(), node, lower(c, node), expected);
    }

    static Expr condition(LoweringContext c, ExpressionContext node) {
        return WordOps.low(lower(c, node, Bool.TYPE));
    }

    static int integer(LoweringContext c, ExpressionContext node, String what, int min, int max) {
        return Conversions.integer(node, lower(c, node), what, min, max);
    }

    /** Lowers each expression, keeping its value safe from the side effects of those after it. */
    static List<Value> lowerAll(LoweringContext c, List<ExpressionContext> nodes) {
        int lastEffect = lastWithEffects(nodes);
        List<Value> values = new ArrayList<>();
        for (ExpressionContext node : nodes) {
            Value value = lower(c, node);
            values.add(values.size() < lastEffect ? Assignments.snapshot(c.code(), value) : value);
        }
        return values;
    }

    /** The position of the last expression that may write to a variable, or -1. */
    static int lastWithEffects(List<ExpressionContext> nodes) {
        int last = nodes.size() - 1;
        while (last >= 0 && !hasEffects(nodes.get(last))) {
            last--;
        }
        return last;
    }

    private static boolean hasEffects(ParseTree node) {
        if (node instanceof CallContext call
                && !call.expression().getStop().getText().equals("isValid")) {
            return true;
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            if (hasEffects(node.getChild(i))) {
                return true;
            }
        }
        return false;
    }

    private static Value dispatch(LoweringContext c, ExpressionContext node) {
        if (node instanceof ReferenceContext reference) {
            if (c.scope().resolve(reference) instanceof Value value) {
                return value;
            }
            throw invalid(node, node.getText() + " is not a value");
        } else if (node instanceof MemberContext member) {
            return member(c, member);
        } else if (node instanceof IntegerContext) {
            return IntegerLiterals.integer(node.getStart());
        } else if (node instanceof BooleanContext) {
            return Constant.of(node.getText().equals("true"));
        } else if (node instanceof StringContext) {
            return new Value.Text(node.getText().substring(1, node.getText().length() - 1));
        } else if (node instanceof DontCareContext) {
            return Value.DONT_CARE;
        } else if (node instanceof ErrorMemberContext error) {
            return enumMember(error.name(), c.objects().errors, error.name().getText());
        } else if (node instanceof ListContext list) {
            return list(c, list);
        } else if (node instanceof IndexContext index) {
            return index.expression().size() == 3 ? slice(c, index) : index(c, index);
        } else if (node instanceof CallContext call) {
            return CallInliner.lower(c, call);
        } else if (node instanceof CastContext cast) {
            return Conversions.cast(
                    c.code(), cast, lower(c, cast.expression()), TypeResolver.resolve(c, cast.knownType()));
        } else if (node instanceof ParenthesizedContext parenthesized) {
            return lower(c, parenthesized.expression());
        } else if (node instanceof UnaryContext unary) {
            return OperatorLowering.unary(c.code(), unary, unary.op.getText(), lower(c, unary.expression()));
        } else if (node instanceof BinaryContext binary) {
            return binary(c, binary);
        }
        return conditional(c, (ConditionalContext) node);
    }

    static Constant enumMember(ParserRuleContext at, Enumeration type, String name) {
        BigInteger value = type.members().get(name);
        if (value == null) {
            throw invalid(at, type + " has no member " + name);
        }
        return new Constant(type, value);
    }

    private static Value member(LoweringContext c, MemberContext node) {
        String name = node.name().getText();
        if (node.expression() instanceof ReferenceContext reference
                && c.scope().resolve(reference) instanceof TypeName owner
                && owner.type() instanceof Enumeration enumeration) {
            return enumMember(node.name(), enumeration, name);
        }
        Value base = lower(c, node.expression());
        if (base instanceof Place place && place.type() instanceof Stack stack) {
            return stackMember(c, node.name(), place, stack);
        }
        if (base.type() instanceof Struct struct) {
            if (struct.name().equals(V1SwitchLowering.STANDARD_METADATA)) {
                c.objects().usesArrivalTime |= name.equals("ingress_global_timestamp");
                c.objects().usesQueues |= QUEUE_FIELDS.contains(name);
            }
            Field field = struct.field(name).orElseThrow(() -> invalid(node.name(), struct + " has no field " + name));
            return field(base, struct, field);
        }
        if (base instanceof Group group && group.names().contains(name)) {
            return group.members().get(group.names().indexOf(name));
        }
        throw invalid(node.name(), base.type() + " has no field " + name);
    }

    private static Value field(Value base, Struct struct, Field field) {
        return base instanceof Group group
                ? group.members().get(struct.fields().indexOf(field))
                : ((Place) base).field(field);
    }

    private static Value stackMember(LoweringContext c, NameContext name, Place place, Stack stack) {
        String member = name.getText();
        if (member.equals("size")) {
            return Constant.of(BIT_32, stack.size());
        } else if (!Set.of("next", "last", "lastIndex").contains(member)) {
            throw invalid(name, "a header stack has no member " + member);
        } else if (c.kind() != BodyKind.PARSER) {
            throw invalid(name, member + " can be used only in a parser");
        }
        Expr index = c.code().save(Ir.op(Op.SUBTRACT, place.word(0), member.equals("next") ? 0 : 1));
        if (member.equals("lastIndex")) {
            return new Computed(BIT_32, WordOps.mask(index, 32));
        }
        ParserLowering.require(c, name, Ir.lessUnsigned(index, Ir.of(stack.size())), "StackOutOfBounds");
        Place element = c.code().element(place, stack, index);
        return member.equals("next") ? element : element.readOnly();
    }

    private static Value list(LoweringContext c, ListContext node) {
        List<String> names = node.argument().stream()
                .filter(member -> member.name() != null)
                .map(member -> member.name().getText())
                .toList();
        if (!names.isEmpty() && Set.copyOf(names).size() != node.argument().size()) {
            throw invalid(node, "name each member once, or none");
        }
        List<ExpressionContext> members =
                node.argument().stream().map(ArgumentContext::expression).toList();
        return new Group(Opaque.LIST, names, lowerAll(c, members));
    }

    private static Value slice(LoweringContext c, IndexContext node) {
        Value value = Conversions.number(node, lower(c, node.expression(0)));
        int width = value.type().isScalar() ? value.type().width() : Limits.WIDTH_BITS;
        if (node.slice.getText().equals("+:")) {
            if (!(lower(c, node.expression(1)) instanceof Constant known)) {
                throw unsupported(node, "a slice that starts at a bit chosen at run time");
            }
            int low = Conversions.integer(node.expression(1), known, "the slice's low bit", 0, width - 1);
            return OperatorLowering.slice(
                    c.code(),
                    value,
                    low - 1 + integer(c, node.expression(2), "the slice's width", 1, width - low),
                    low);
        }
        int high = integer(c, node.expression(1), "the slice's high bit", 0, width - 1);
        return OperatorLowering.slice(
                c.code(), value, high, integer(c, node.expression(2), "the slice's low bit", 0, high));
    }

    private static Value index(LoweringContext c, IndexContext node) {
        Value base = lower(c, node.expression(0));
        ExpressionContext at = node.expression(1);
        Value index = Conversions.number(at, lower(c, at));
        if (base instanceof Place place && place.type() instanceof Stack stack) {
            return c.code()
                    .element(
                            place,
                            stack,
                            index instanceof Constant
                                    ? Ir.of(Conversions.integer(at, index, "the index", 0, stack.size() - 1))
                                    : WordOps.atMost(c.code(), index, stack.size()));
        } else if (base.type() instanceof Struct tuple && tuple.kind() == Struct.Kind.TUPLE) {
            return field(base, tuple, item(at, tuple.fields(), index));
        } else if (base instanceof Group group && group.type().equals(Opaque.LIST)) {
            return item(at, group.members(), index);
        }
        throw invalid(node, base.type() + " cannot be indexed");
    }

    private static <T> T item(ExpressionContext at, List<T> items, Value index) {
        return items.get(Conversions.integer(at, index, "the index", 0, items.size() - 1));
    }

    private static Value binary(LoweringContext c, BinaryContext node) {
        IrBuilder code = c.code();
        String operator = node.shift != null ? ">>" : node.op.getText();
        if (!operator.equals("&&") && !operator.equals("||")) {
            List<Value> operands = lowerAll(c, node.expression());
            return OperatorLowering.binary(code, node, operator, operands.get(0), operands.get(1));
        }
        Value left = lower(c, node.expression(0), Bool.TYPE);
        List<Stmt> effects = new ArrayList<>();
        Value right = code.into(effects, () -> lower(c, node.expression(1), Bool.TYPE));
        return operator.equals("&&")
                ? select(code, left, effects, right, List.of(), Constant.of(false))
                : select(code, left, List.of(), Constant.of(true), effects, right);
    }

    private static Value conditional(LoweringContext c, ConditionalContext node) {
        if (node.expression(2) instanceof ConditionalContext) {
            throw unsupported(
                    node.expression(2), "a chain of ?: without parentheses, which p4c 1.2.4 groups from the left");
        }
        IrBuilder code = c.code();
        Value test = lower(c, node.expression(0), Bool.TYPE);
        code.markBothOutcomes(node, "?:", WordOps.low(test));
        List<Stmt> yesEffects = new ArrayList<>();
        List<Stmt> noEffects = new ArrayList<>();
        Value yes = code.into(yesEffects, () -> lower(c, node.expression(1)));
        Value no = code.into(noEffects, () -> lower(c, node.expression(2)));
        Type type = Conversions.common(node, yes, no);
        if (type instanceof Opaque && !type.equals(Opaque.INT) && !type.equals(Opaque.LIST)) {
            throw invalid(node, "?: cannot choose between values of type " + type);
        }
        Value typedYes = code.into(yesEffects, () -> Conversions.convert(code, node, yes, type));
        Value typedNo = code.into(noEffects, () -> Conversions.convert(code, node, no, type));
        return select(code, test, yesEffects, typedYes, noEffects, typedNo);
    }

    /** Runs the effects of one arm, and gives its value. */
    private static Value select(
            IrBuilder code, Value test, List<Stmt> yesEffects, Value yes, List<Stmt> noEffects, Value no) {
        // Branch marks do not count as side effects, or they would change the code of a program that ignores them.
        boolean pure = Stream.concat(yesEffects.stream(), noEffects.stream()).allMatch(Ir.BranchMark.class::isInstance);
        Expr condition = pure ? WordOps.low(test) : code.save(WordOps.low(test));
        if (pure) {
            markBranchesIf(code, condition, yesEffects);
            markBranchesIf(code, Ir.not(condition), noEffects);
        } else {
            code.branch(condition, yesEffects, noEffects);
        }
        if (test instanceof Constant known) {
            Value chosen = known.value().signum() != 0 ? yes : no;
            return Assignments.isWritable(chosen) ? Assignments.snapshot(code, chosen) : chosen;
        }
        return Conversions.choose(code, condition, yes, no);
    }

    private static void markBranchesIf(IrBuilder code, Expr condition, List<Stmt> marks) {
        for (Stmt statement : marks) {
            Ir.BranchMark mark = (Ir.BranchMark) statement;
            code.markBranch(mark.branch(), Ir.choose(condition, mark.taken(), Ir.ZERO));
        }
    }
}
