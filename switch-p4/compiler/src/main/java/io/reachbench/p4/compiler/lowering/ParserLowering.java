package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Branch;
import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.ParserState;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.syntax.P4Parser.BlockDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ReferenceContext;
import io.reachbench.p4.compiler.syntax.P4Parser.SelectCaseContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StateContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TransitionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ValueSetDeclarationContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.runtime.Intrinsic;
import io.reachbench.p4.runtime.TableSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a parser's states to a loop that tests for each state in the order declared. A transition to a later state
 * falls through to it, so a parser that never goes back needs no loop.
 */
final class ParserLowering {
    private final Map<String, Integer> numbers = new HashMap<>();
    private final int stateAddress;
    private final int acceptLabel;
    private int current = -1;
    private boolean goesBack;

    ParserLowering(IrBuilder code) {
        stateAddress = code.allocate(1);
        acceptLabel = code.label();
    }

    /** Ends parsing with an error of core.p4 unless a condition holds. */
    static void require(LoweringContext c, ParserRuleContext at, Expr condition, String error) {
        require(c, condition, ExpressionLowering.enumMember(at, c.objects().errors, error));
    }

    static void require(LoweringContext c, Expr condition, Value error) {
        c.code().when(Ir.not(condition), () -> {
            c.trace("parser error"
                    + (error instanceof Value.Constant known ? " " + ExternLowering.memberName(known) : ""));
            c.code().store(Intrinsic.PARSER_ERROR, WordOps.low(error));
            c.code().leave(c.exitLabel());
        });
    }

    void lower(LoweringContext c, BlockDeclarationContext parser) {
        IrBuilder code = c.code();
        for (StateContext state : parser.state()) {
            String name = state.name().getText();
            if (name.equals("accept") || name.equals("reject") || numbers.putIfAbsent(name, numbers.size()) != null) {
                throw invalid(state.name(), "the state " + name + " is already declared");
            }
        }
        int loops = code.allocate(1);
        code.store(loops, Ir.ZERO);
        transition(c, parser.name(), "start");
        List<Ir.Stmt> states = code.capture(() -> {
            for (StateContext state : parser.state()) {
                code.when(Ir.op(Op.EQUAL, Ir.load(stateAddress), ++current), () -> state(c.nested(), state));
            }
            if (goesBack) {
                code.store(loops, Ir.op(Op.ADD, Ir.load(loops), 1));
                require(c, parser, Ir.op(Op.LESS, Ir.load(loops), Limits.PARSER_LOOPS), "ParserTimeout");
            }
        });
        code.emit(new Ir.Block(acceptLabel, goesBack, states));
    }

    private void state(LoweringContext c, StateContext state) {
        c.trace("state " + c.path().name() + "." + state.name().getText());
        List<Ir.Stmt> body =
                c.code().capture(() -> state.statement().forEach(statement -> StatementLowering.lower(c, statement)));
        c.code().branch(Ir.ONE, body, List.of());
        TransitionContext transition = state.transition();
        c.objects()
                .parserStates
                .put(
                        key(c, state.name()),
                        new ParserState(
                                body,
                                targets(transition).map(name -> key(c, name)).toList()));
        if (transition == null) {
            transition(c, state, "reject");
        } else if (transition.name() != null) {
            transition(c, transition.name(), transition.name().getText());
        } else {
            select(c, transition);
        }
    }

    private static String key(LoweringContext c, NameContext state) {
        return c.path().key() + "/" + state.getText();
    }

    private static Stream<NameContext> targets(@Nullable TransitionContext node) {
        if (node == null) {
            return Stream.of();
        }
        return node.name() != null
                ? Stream.of(node.name())
                : node.selectCase().stream().map(SelectCaseContext::name);
    }

    /** A value set is an exact table of one field, which is the set's fields one after another. */
    static Value valueSet(LoweringContext c, ValueSetDeclarationContext node, InstancePath path) {
        List<Type> types = TypeResolver.resolveAll(c, node.typeArguments().type());
        int width = types.size() == 1 ? PacketLowering.fixedWidth(types.get(0)) : 0;
        if (width == 0) {
            throw invalid(node, "a value set needs one type, of fixed width");
        }
        int size = ExpressionLowering.integer(c, node.expression(), "a value set's size", 0, Integer.MAX_VALUE);
        TableSpec spec = TableSpec.valueSet(path.name(), TypeResolver.checkWidth(node.getStart(), width), size);
        return new Value.ValueSet(c.objects().table(node, path.key(), () -> spec), width);
    }

    private void select(LoweringContext c, TransitionContext node) {
        IrBuilder code = c.code();
        List<Value> keys = ExpressionLowering.lowerAll(c, node.expression()).stream()
                .flatMap(key -> key instanceof Value.Group || key.type().is(Type.Struct.Kind.STRUCT)
                        ? PacketLowering.leaves(key).stream()
                        : Stream.of(key))
                .map(Conversions::numeric)
                .toList();
        for (Value key : keys) {
            if (!key.type().isScalar()) {
                throw unsupported(node, "select on " + key.type());
            }
        }

        int chosen = code.label();
        code.block(chosen, () -> {
            for (SelectCaseContext arm : node.selectCase()) {
                Expr matches = matches(c, arm, keys);
                code.markBranch(Branch.at(arm, "transition to " + arm.name().getText()), matches);
                code.when(matches, () -> {
                    transition(c, arm.name(), arm.name().getText());
                    code.leave(chosen);
                });
            }
            // The specification has error.NoMatch here, but BMv2 stops parsing and reports no error.
            code.leave(c.exitLabel());
        });
    }

    private static Expr matches(LoweringContext c, SelectCaseContext arm, List<Value> keys) {
        IrBuilder code = c.code();
        if (arm.keyset().pattern().size() == 1
                && arm.keyset().pattern(0).expression(0) instanceof ReferenceContext reference
                && c.scope().resolve(reference) instanceof Value.ValueSet set) {
            int width = keys.stream().mapToInt(key -> key.type().width()).sum();
            if (width != set.width()) {
                throw invalid(arm, "the value set has " + set.width() + " bits, and what is selected on has " + width);
            }
            List<Expr> packed = WordOps.extract(List.of(), 0, width);
            int shift = width;
            for (Value key : keys) {
                shift -= key.type().width();
                packed = WordOps.insert(code, packed, key, shift);
            }
            return Ir.not(Ir.not(TableLowering.lookup(c, set.number(), packed)));
        }
        List<Keysets.Test> tests =
                Keysets.read(c, arm.keyset(), keys.stream().map(Value::type).toList());
        Expr matches = Ir.ONE;
        for (int i = 0; i < keys.size(); i++) {
            matches = code.bounded(
                    Ir.choose(matches, matches(code, arm, Conversions.unnamed(keys.get(i)), tests.get(i)), Ir.ZERO));
        }
        return matches;
    }

    private static Expr matches(IrBuilder code, ParserRuleContext at, Value key, Keysets.Test test) {
        if (test instanceof Keysets.Equal equal) {
            return WordOps.equal(code, WordOps.of(key), WordOps.of(equal.value()));
        } else if (test instanceof Keysets.Masked masked) {
            List<Expr> mask = WordOps.of(masked.mask());
            return WordOps.equal(
                    code,
                    WordOps.zip(Op.AND, WordOps.of(key), mask),
                    WordOps.zip(Op.AND, WordOps.of(masked.value()), mask));
        } else if (test instanceof Keysets.Between between) {
            return Ir.op(
                    Op.AND,
                    WordOps.low(OperatorLowering.binary(code, at, ">=", key, between.low())),
                    WordOps.low(OperatorLowering.binary(code, at, "<=", key, between.high())));
        }
        return Ir.ONE;
    }

    private void transition(LoweringContext c, ParserRuleContext at, String state) {
        Integer number = numbers.get(state);
        if (number != null) {
            goesBack |= number <= current;
            c.code().store(stateAddress, Ir.of(number));
        } else if (state.equals("accept") || state.equals("reject")) {
            c.code().leave(state.equals("accept") ? acceptLabel : c.exitLabel());
        } else {
            throw invalid(at, "there is no state " + state);
        }
    }
}
