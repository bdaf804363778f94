package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.syntax.P4Parser.ForInStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ForStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.JumpStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StepsContext;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.runtime.Intrinsic;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** {@code for}, {@code break} and {@code continue}. A loop's variables are declared in the context that it is given. */
final class LoopLowering {
    private LoopLowering() {}

    static void threeClauses(LoweringContext c, ForStatementContext node) {
        steps(c, node.start);
        repeat(c, node, end -> {
            if (node.expression() != null) {
                leaveUnless(c, ExpressionLowering.condition(c, node.expression()), end);
            }
            body(c, node.statement(), end);
            steps(c, node.next);
        });
    }

    private static void steps(LoweringContext c, @Nullable StepsContext node) {
        if (node != null) {
            node.step().forEach(step -> StatementLowering.step(c, step));
        }
    }

    /** Over a range, whose bounds are both included, or over the members of a list or a stack. */
    static void overValues(LoweringContext c, ForInStatementContext node) {
        IrBuilder code = c.code();
        Type type = TypeResolver.stored(c, node.type());
        Place variable = code.variable(type);
        List<Value> given = ExpressionLowering.lowerAll(c, node.expression());
        c.scope().declare(node.name(), variable.readOnly());
        if (given.size() == 2) {
            Assignments.initialize(code, variable, Conversions.convert(code, node.expression(0), given.get(0), type));
            overRange(
                    c,
                    node,
                    variable,
                    Assignments.snapshot(code, Conversions.convert(code, node.expression(1), given.get(1), type)));
            return;
        }
        Value all = Assignments.snapshot(code, given.get(0));
        if (!(all instanceof Value.Group || all.type() instanceof Type.Stack)) {
            throw invalid(node.expression(0), "a loop needs a range, a list or a stack, not " + all.type());
        }
        int end = code.label();
        code.block(end, () -> {
            for (Value member : all instanceof Value.Group list ? list.members() : ((Place) all).parts()) {
                Assignments.initialize(code, variable, Conversions.convert(code, node.expression(0), member, type));
                body(c, node.statement(), end);
            }
        });
    }

    /** The last round is recognized before the variable is raised, since that may overflow. */
    private static void overRange(LoweringContext c, ForInStatementContext node, Place variable, Value last) {
        IrBuilder code = c.code();
        code.when(
                WordOps.low(OperatorLowering.binary(code, node, "<=", variable, last)),
                () -> repeat(c, node, end -> {
                    body(c, node.statement(), end);
                    leaveUnless(c, WordOps.low(OperatorLowering.binary(code, node, "!=", variable, last)), end);
                    Assignments.assign(
                            code,
                            variable,
                            OperatorLowering.binary(code, node, "+", variable, Value.Constant.of(Type.Opaque.INT, 1)));
                }));
    }

    /** {@code round} is given the label that ends the loop. */
    private static void repeat(LoweringContext c, StatementContext node, IntConsumer round) {
        IrBuilder code = c.code();
        if (c.kind() == BodyKind.PARSER) {
            throw unsupported(node, "a for loop in a parser");
        }
        int end = code.label();
        code.emit(new Ir.Block(end, true, code.capture(() -> {
            round.accept(end);
            Expr rounds = Ir.load(Intrinsic.LOOP_ROUNDS);
            code.store(Intrinsic.LOOP_ROUNDS, Ir.op(Op.ADD, rounds, 1));
            code.when(
                    Ir.op(Op.LESS, Ir.of(Limits.LOOP_ROUNDS), rounds),
                    () -> c.fail(node, "a packet made more than " + Limits.LOOP_ROUNDS + " rounds of loops"));
        })));
    }

    private static void leaveUnless(LoweringContext c, Expr condition, int label) {
        c.code().when(Ir.not(condition), () -> c.code().leave(label));
    }

    private static void body(LoweringContext c, StatementContext body, int end) {
        int next = c.code().label();
        c.code()
                .block(
                        next,
                        () -> StatementLowering.lower(
                                c.inLoop(new LoweringContext.Loop(end, next)).nested(), body));
    }

    static void jump(LoweringContext c, JumpStatementContext node) {
        LoweringContext.Loop loop = c.body().loop();
        if (loop == null) {
            throw invalid(node, node.jump.getText() + " can be used only in a loop");
        }
        c.code().leave(node.jump.getText().equals("break") ? loop.breakLabel() : loop.continueLabel());
    }
}
