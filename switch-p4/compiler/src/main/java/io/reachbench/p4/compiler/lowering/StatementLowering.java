package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;

import io.reachbench.p4.compiler.ir.Branch;
import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.Ir.Expr;
import io.reachbench.p4.compiler.ir.Ir.Op;
import io.reachbench.p4.compiler.ir.Ir.Stmt;
import io.reachbench.p4.compiler.syntax.P4Parser.BlockContext;
import io.reachbench.p4.compiler.syntax.P4Parser.BlockStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExitStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionStepContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ForInStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ForStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.IfStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.JumpStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ReferenceContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ReturnStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StepContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StepStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.SwitchCaseContext;
import io.reachbench.p4.compiler.syntax.P4Parser.SwitchStatementContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TypeContext;
import io.reachbench.p4.compiler.syntax.P4Parser.VariableStepContext;
import io.reachbench.p4.compiler.types.Symbol.Routine;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.Constant;
import io.reachbench.p4.compiler.types.Value.Place;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks and lowers statements. */
final class StatementLowering {
    private StatementLowering() {}

    static void block(LoweringContext c, BlockContext block) {
        LoweringContext inner = c.nested();
        block.statement().forEach(statement -> lower(inner, statement));
    }

    static void lower(LoweringContext c, StatementContext node) {
        IrBuilder code = c.code();
        code.enter(node);
        if (node instanceof StepStatementContext statement) {
            step(c, statement.step());
        } else if (node instanceof ForStatementContext statement) {
            LoopLowering.threeClauses(c.nested(), statement);
        } else if (node instanceof ForInStatementContext statement) {
            LoopLowering.overValues(c.nested(), statement);
        } else if (node instanceof JumpStatementContext statement) {
            LoopLowering.jump(c, statement);
        } else if (node instanceof BlockStatementContext statement) {
            block(c, statement.block());
        } else if (node instanceof IfStatementContext statement) {
            Expr condition = ExpressionLowering.condition(c, statement.expression());
            code.markBothOutcomes(statement, "if", condition);
            code.branch(condition, arm(c, statement.statement(0)), arm(c, statement.statement(1)));
        } else if (node instanceof SwitchStatementContext statement) {
            switchOn(c, statement);
        } else if (node instanceof ReturnStatementContext statement) {
            returnFrom(c, statement);
        } else if (node instanceof ExitStatementContext) {
            if (c.kind() != BodyKind.CONTROL && c.kind() != BodyKind.ACTION) {
                throw invalid(node, "exit can be used only in a control or an action");
            }
            code.leave(c.exitLabel());
        }
        code.exit();
    }

    private static List<Stmt> arm(LoweringContext c, @Nullable StatementContext statement) {
        return statement == null ? List.of() : c.code().capture(() -> lower(c.nested(), statement));
    }

    static void constant(
            LoweringContext c, TypeContext type, NameContext name, @Nullable ExpressionContext initializer) {
        if (initializer == null) {
            throw invalid(name, "a constant needs a value");
        }
        Value value = ExpressionLowering.lower(c, initializer, TypeResolver.resolve(c, type));
        if (!Conversions.isKnown(value)) {
            throw invalid(initializer, "expected a value known at compile time");
        }
        c.scope().declare(name, value);
    }

    static void variable(
            LoweringContext c, TypeContext type, NameContext name, @Nullable ExpressionContext initializer) {
        Place variable = c.code().variable(TypeResolver.stored(c, type));
        if (initializer == null) {
            Assignments.clear(c.code(), variable);
        } else {
            Assignments.initialize(c.code(), variable, ExpressionLowering.lower(c, initializer, variable.type()));
        }
        c.scope().declare(name, variable);
    }

    /** A declaration, an assignment or a call. */
    static void step(LoweringContext c, StepContext node) {
        if (!(node instanceof VariableStepContext declared)) {
            expression(c, (ExpressionStepContext) node);
        } else if (declared.constant != null) {
            constant(c, declared.type(), declared.name(), declared.expression());
        } else {
            variable(c, declared.type(), declared.name(), declared.expression());
        }
    }

    private static void expression(LoweringContext c, ExpressionStepContext node) {
        IrBuilder code = c.code();
        ExpressionContext left = node.expression(0);
        if (node.assignment() == null && !(left instanceof CallContext)) {
            throw invalid(node, "expected an assignment or a call");
        }
        Value target = ExpressionLowering.lower(c, left);
        if (node.assignment() == null) {
            return;
        } else if (!Assignments.isWritable(target)) {
            throw invalid(left, "cannot assign to " + left.getText());
        }
        String operator = node.assignment().getText().replace("=", "");
        Value before = operator.isEmpty() ? target : Assignments.snapshot(code, target);
        Value right = ExpressionLowering.lower(c, node.expression(1));
        Value result = operator.isEmpty() ? right : OperatorLowering.binary(code, node, operator, before, right);
        Assignments.assign(code, target, Conversions.convert(code, node.expression(1), result, target.type()));
    }

    private static void returnFrom(LoweringContext c, ReturnStatementContext node) {
        Place result = c.body().result();
        if (c.kind() == BodyKind.PARSER) {
            throw invalid(node, "return cannot be used in a parser");
        } else if ((result == null) != (node.expression() == null)) {
            throw invalid(node, result == null ? "there is no result to return here" : "return needs a value here");
        }
        if (result != null) {
            Assignments.initialize(c.code(), result, ExpressionLowering.lower(c, node.expression(), result.type()));
        }
        c.code().leave(c.body().returnLabel());
    }

    /** Whether no path runs off the end of the block. */
    static boolean alwaysReturns(BlockContext block) {
        return block.statement().stream().anyMatch(StatementLowering::alwaysReturns);
    }

    private static boolean alwaysReturns(StatementContext node) {
        if (node instanceof IfStatementContext branch) {
            return branch.statement().size() == 2
                    && branch.statement().stream().allMatch(StatementLowering::alwaysReturns);
        } else if (node instanceof SwitchStatementContext choice) {
            List<SwitchCaseContext> cases = choice.switchCase();
            return cases.stream().anyMatch(arm -> arm.expression() == null && arm.block() != null)
                    && cases.stream().allMatch(arm -> arm.block() == null || alwaysReturns(arm.block()));
        }
        return node instanceof ReturnStatementContext
                || (node instanceof BlockStatementContext inner && alwaysReturns(inner.block()));
    }

    private static void switchOn(LoweringContext c, SwitchStatementContext node) {
        IrBuilder code = c.code();
        if (c.kind() == BodyKind.PARSER) {
            throw invalid(node, "switch cannot be used in a parser");
        }
        Value subject = Assignments.snapshot(code, ExpressionLowering.lower(c, node.expression()));
        if (!(subject.type() instanceof Bits || subject.type() instanceof Enumeration)) {
            throw invalid(node.expression(), "cannot switch on " + subject.type());
        }
        int end = code.label();
        code.block(end, () -> {
            Set<BigInteger> seen = new HashSet<>();
            boolean sawDefault = false;
            Expr matches = Ir.ZERO;
            for (SwitchCaseContext arm : node.switchCase()) {
                if (sawDefault) {
                    throw invalid(arm, "default must be the last label");
                }
                sawDefault = arm.expression() == null;
                Expr test = sawDefault ? Ir.ONE : label(c, arm.expression(), subject, seen);
                matches = code.bounded(Ir.op(Op.OR, matches, test));
                code.markBranch(Branch.at(arm, "case of a switch"), test);
                if (arm.block() != null) {
                    code.when(matches, () -> {
                        block(c, arm.block());
                        code.leave(end);
                    });
                    matches = Ir.ZERO;
                }
            }
        });
    }

    private static Expr label(LoweringContext c, ExpressionContext node, Value subject, Set<BigInteger> seen) {
        Constant label;
        if (node instanceof ReferenceContext reference
                && c.scope().resolve(reference) instanceof Routine action
                && subject.type() instanceof Enumeration actions) {
            label = ExpressionLowering.enumMember(node, actions, action.name());
        } else {
            label = Conversions.constant(node, ExpressionLowering.lower(c, node, subject.type()));
        }
        if (!seen.add(label.value())) {
            throw invalid(node, "duplicate label " + node.getText());
        }
        return WordOps.equal(c.code(), WordOps.of(subject), WordOps.of(label));
    }
}
