package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.lowering.ArgumentPassing.Argument;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.syntax.P4Parser.BlockDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.CallContext;
import io.reachbench.p4.compiler.syntax.P4Parser.MemberContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ParametersContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ReferenceContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Symbol;
import io.reachbench.p4.compiler.types.Symbol.BlockType;
import io.reachbench.p4.compiler.types.Symbol.ExternFunction;
import io.reachbench.p4.compiler.types.Symbol.ExternType;
import io.reachbench.p4.compiler.types.Symbol.Parameter;
import io.reachbench.p4.compiler.types.Symbol.Routine;
import io.reachbench.p4.compiler.types.Type.Bool;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Type.Stack;
import io.reachbench.p4.compiler.types.Type.Struct;
import io.reachbench.p4.compiler.types.Value;
import io.reachbench.p4.compiler.types.Value.BlockInstance;
import io.reachbench.p4.compiler.types.Value.Computed;
import io.reachbench.p4.compiler.types.Value.ExternInstance;
import io.reachbench.p4.compiler.types.Value.Place;
import io.reachbench.p4.compiler.types.Value.TableInstance;
import java.util.List;
import java.util.function.Consumer;
import org.antlr.v4.runtime.ParserRuleContext;

/** Finds what a call refers to, and inlines it. */
final class CallInliner {
    private CallInliner() {}

    static Value lower(LoweringContext c, CallContext node) {
        List<ArgumentContext> given = node.arguments().argument();
        if (node.expression() instanceof MemberContext member) {
            return method(c, node, member);
        }
        Symbol callee = node.expression() instanceof ReferenceContext reference
                ? c.scope().resolve(reference)
                : Value.NOTHING;
        if (callee instanceof Routine routine) {
            if (routine.action() && c.kind() != BodyKind.CONTROL && c.kind() != BodyKind.ACTION) {
                throw invalid(node, "an action can be called only from a control or another action");
            }
            return inline(c, routine, ArgumentPassing.evaluate(c, node, routine.parameters(), given));
        } else if (callee instanceof ExternFunction function) {
            return ExternLowering.call(c, node, function);
        } else if (callee instanceof BlockType block) {
            return instantiate(c, node, block, given, c.child(block.name(), node));
        } else if (callee instanceof ExternType extern) {
            return ExternObjects.instantiate(
                    c, node.arguments(), extern, TypeResolver.resolveAll(c, node.type()), c.child(extern.name(), node));
        }
        throw invalid(node, node.expression().getText() + " cannot be called");
    }

    static Value inline(LoweringContext c, Routine routine, List<Argument> arguments) {
        IrBuilder code = c.code();
        Place result = routine.result().equals(Opaque.VOID) ? null : code.variable(routine.result());
        LoweringContext.Body body =
                new LoweringContext.Body(routine.action() ? BodyKind.ACTION : BodyKind.FUNCTION, code.label(), result);
        ArgumentPassing.pass(c, arguments, routine.scope(), routine.global(), bound -> {
            LoweringContext inner = bound.within(c.path(), body);
            code.block(body.returnLabel(), () -> StatementLowering.block(inner, routine.body()));
        });
        return result == null ? Value.NOTHING : result.readOnly();
    }

    static BlockInstance instantiate(
            LoweringContext c, ParserRuleContext at, BlockType block, List<ArgumentContext> given, InstancePath path) {
        if (!block.hasBody()) {
            throw invalid(at, block.name() + " has no body, so it cannot be instantiated here");
        }
        Scope scope = block.scope().child();
        ParametersContext declared = block.declaration().parameters(1);
        List<Parameter> parameters = declared == null ? List.of() : ArgumentPassing.parameters(c.in(scope), declared);
        for (Argument argument : ArgumentPassing.evaluate(c.within(path, c.body()), at, parameters, given)) {
            if (!Conversions.isKnown(argument.value())) {
                throw invalid(at, "a constructor's arguments must be known at compile time");
            }
            scope.declare(argument.parameter().name(), argument.value());
        }
        return new BlockInstance(block, scope, path);
    }

    static List<Parameter> parameters(LoweringContext c, BlockInstance instance) {
        return ArgumentPassing.parameters(
                c.in(instance.scope()), instance.block().declaration().parameters(0));
    }

    /** Inlines a parser or a control. */
    static void apply(LoweringContext c, BlockInstance instance, List<Argument> arguments) {
        IrBuilder code = c.code();
        BlockDeclarationContext declaration = instance.block().declaration();
        c.objects().unapplied.remove(declaration);
        LoweringContext.Body body = new LoweringContext.Body(
                declaration.block() == null ? BodyKind.PARSER : BodyKind.CONTROL, code.label(), null);
        code.enter(declaration);
        Consumer<LoweringContext> lowerBody = bound -> code.block(body.returnLabel(), () -> {
            LoweringContext inner = bound.within(instance.path(), body).nested();
            declaration.declaration().forEach(local -> DeclarationChecker.declare(inner, local));
            if (declaration.block() == null) {
                new ParserLowering(code).lower(inner, declaration);
            } else {
                StatementLowering.block(inner, declaration.block());
            }
        });
        ArgumentPassing.pass(c, arguments, instance.scope(), true, lowerBody);
        code.exit();
    }

    private static Value method(LoweringContext c, CallContext node, MemberContext member) {
        String name = member.name().getText();
        List<ArgumentContext> given = node.arguments().argument();
        Symbol owner = member.expression() instanceof ReferenceContext reference
                ? c.scope().resolve(reference)
                : Value.NOTHING;
        if (name.startsWith("minSizeIn") || name.startsWith("maxSizeIn")) {
            throw unsupported(member.name(), name + "()");
        }
        Value receiver = owner instanceof BlockType block
                ? instantiate(c, node, block, List.of(), c.child(block.name(), node))
                : ExpressionLowering.lower(c, member.expression());
        if (receiver instanceof ExternInstance extern) {
            return ExternObjects.call(c, node, extern, member.name());
        } else if (receiver instanceof BlockInstance instance && name.equals("apply")) {
            if (c.kind() != (instance.block().kind().equals("parser") ? BodyKind.PARSER : BodyKind.CONTROL)) {
                throw invalid(
                        node, "a " + instance.type() + " can be applied only in the body of a " + instance.type());
            }
            apply(c, instance, ArgumentPassing.evaluate(c, node, parameters(c, instance), given));
            return Value.NOTHING;
        } else if (receiver instanceof TableInstance table && name.equals("apply") && given.isEmpty()) {
            if (c.kind() != BodyKind.CONTROL) {
                throw invalid(node, "a table can be applied only in the body of a control");
            }
            return TableLowering.apply(c, node, table);
        }
        return builtIn(c, node, receiver, member.name());
    }

    private static Value builtIn(LoweringContext c, CallContext node, Value receiver, NameContext method) {
        IrBuilder code = c.code();
        String name = method.getText();
        List<ArgumentContext> given = node.arguments().argument();
        boolean header = receiver.type().is(Struct.Kind.HEADER);
        if (name.equals("isValid")
                && given.isEmpty()
                && (header || receiver.type().is(Struct.Kind.UNION))) {
            return new Computed(Bool.TYPE, Assignments.isValid(code, Assignments.inMemory(code, receiver)));
        } else if (name.equals("setValid") && given.isEmpty() && header) {
            Assignments.setValid(code, writable(node, receiver));
        } else if (name.equals("setInvalid") && given.isEmpty() && header) {
            Assignments.setInvalid(code, writable(node, receiver));
        } else if ((name.equals("push_front") || name.equals("pop_front"))
                && given.size() == 1
                && receiver.type() instanceof Stack stack) {
            int count = ExpressionLowering.integer(c, given.get(0).expression(), "the count", 0, Integer.MAX_VALUE);
            Assignments.shift(code, writable(node, receiver), stack, name.equals("push_front") ? count : -count);
        } else {
            throw invalid(method, receiver.type() + " has no method " + name + " with " + given.size() + " arguments");
        }
        return Value.NOTHING;
    }

    private static Place writable(CallContext node, Value receiver) {
        if (receiver instanceof Place place && place.writable()) {
            return place;
        }
        throw invalid(node, node.expression().getText() + " would change something that is read-only");
    }
}
