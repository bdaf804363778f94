package io.reachbench.p4.compiler;

import static io.reachbench.p4.compiler.Errors.invalid;
import static io.reachbench.p4.compiler.Errors.unsupported;

import io.reachbench.p4.compiler.Arguments.Argument;
import io.reachbench.p4.compiler.Arguments.Parameter;
import io.reachbench.p4.compiler.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.P4Parser.BlockDeclarationContext;
import io.reachbench.p4.compiler.P4Parser.CallContext;
import io.reachbench.p4.compiler.P4Parser.MemberContext;
import io.reachbench.p4.compiler.P4Parser.NameContext;
import io.reachbench.p4.compiler.P4Parser.ParametersContext;
import io.reachbench.p4.compiler.P4Parser.ReferenceContext;
import io.reachbench.p4.compiler.Symbol.BlockType;
import io.reachbench.p4.compiler.Symbol.ExternFunction;
import io.reachbench.p4.compiler.Symbol.ExternType;
import io.reachbench.p4.compiler.Symbol.Routine;
import io.reachbench.p4.compiler.Type.Bool;
import io.reachbench.p4.compiler.Type.Opaque;
import io.reachbench.p4.compiler.Type.Stack;
import io.reachbench.p4.compiler.Type.Struct;
import io.reachbench.p4.compiler.Value.BlockInstance;
import io.reachbench.p4.compiler.Value.Computed;
import io.reachbench.p4.compiler.Value.ExternInstance;
import io.reachbench.p4.compiler.Value.Place;
import io.reachbench.p4.compiler.Value.TableInstance;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/** Finds what a call refers to, and inlines it. */
final class Calls {
    private Calls() {}

    static Value lower(Context c, CallContext node) {
        List<ArgumentContext> given = node.arguments().argument();
        if (node.expression() instanceof MemberContext member) {
            return method(c, node, member);
        }
        Symbol callee = node.expression() instanceof ReferenceContext reference
                ? c.scope().resolve(reference)
                : Value.NOTHING;
        if (callee instanceof Routine routine) {
            if (routine.action() && c.kind() != Context.Kind.CONTROL && c.kind() != Context.Kind.ACTION) {
                throw invalid(node, "an action can be called only from a control or another action");
            }
            return inline(c, routine, Arguments.evaluate(c, node, routine.parameters(), given));
        } else if (callee instanceof ExternFunction function) {
            return Externs.call(c, node, function);
        } else if (callee instanceof BlockType block) {
            return instantiate(c, node, block, given, c.child(block.name(), node));
        } else if (callee instanceof ExternType) {
            throw unsupported(node, "an extern instantiated in an expression");
        }
        throw invalid(node, node.expression().getText() + " cannot be called");
    }

    static Value inline(Context c, Routine routine, List<Argument> arguments) {
        Code code = c.code();
        Place result = routine.result().equals(Opaque.VOID) ? null : code.variable(routine.result());
        Context.Body body =
                new Context.Body(routine.action() ? Context.Kind.ACTION : Context.Kind.FUNCTION, code.label(), result);
        Arguments.pass(
                c,
                arguments,
                routine.scope(),
                routine.global(),
                inner -> code.block(
                        body.returnLabel(), () -> Statements.block(inner.within(c.path(), body), routine.body())));
        return result == null ? Value.NOTHING : result.readOnly();
    }

    static BlockInstance instantiate(
            Context c, ParserRuleContext at, BlockType block, List<ArgumentContext> given, Context.Path path) {
        if (!block.hasBody()) {
            throw invalid(at, block.name() + " has no body, so it cannot be instantiated here");
        }
        Scope scope = block.scope().child();
        ParametersContext declared = block.declaration().parameters(1);
        List<Parameter> parameters = declared == null ? List.of() : Arguments.parameters(c.in(scope), declared);
        for (Argument argument : Arguments.evaluate(c.within(path, c.body()), at, parameters, given)) {
            if (!Typing.isKnown(argument.value())) {
                throw invalid(at, "a constructor's arguments must be known at compile time");
            }
            scope.declare(argument.parameter().name(), argument.value());
        }
        return new BlockInstance(block, scope, path);
    }

    static List<Parameter> parameters(Context c, BlockInstance instance) {
        return Arguments.parameters(
                c.in(instance.scope()), instance.block().declaration().parameters(0));
    }

    /** Inlines a parser or a control. */
    static void apply(Context c, BlockInstance instance, List<Argument> arguments) {
        Code code = c.code();
        BlockDeclarationContext declaration = instance.block().declaration();
        c.inventory().unapplied.remove(declaration);
        Context.Body body = new Context.Body(
                declaration.block() == null ? Context.Kind.PARSER : Context.Kind.CONTROL, code.label(), null);
        code.enter(declaration);
        Arguments.pass(
                c,
                arguments,
                instance.scope(),
                true,
                bound -> code.block(body.returnLabel(), () -> {
                    Context inner = bound.within(instance.path(), body).nested();
                    declaration.declaration().forEach(local -> Declarations.declare(inner, local));
                    if (declaration.block() == null) {
                        Parsers.states(inner, declaration);
                    } else {
                        Statements.block(inner, declaration.block());
                    }
                }));
        code.exit();
    }

    private static Value method(Context c, CallContext node, MemberContext member) {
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
                : Expressions.lower(c, member.expression());
        if (receiver instanceof ExternInstance extern) {
            return Externs.call(c, node, extern, member.name());
        } else if (receiver instanceof BlockInstance instance && name.equals("apply")) {
            if (c.kind() != (instance.block().kind().equals("parser") ? Context.Kind.PARSER : Context.Kind.CONTROL)) {
                throw invalid(
                        node, "a " + instance.type() + " can be applied only in the body of a " + instance.type());
            }
            apply(c, instance, Arguments.evaluate(c, node, parameters(c, instance), given));
            return Value.NOTHING;
        } else if (receiver instanceof TableInstance table && name.equals("apply") && given.isEmpty()) {
            if (c.kind() != Context.Kind.CONTROL) {
                throw invalid(node, "a table can be applied only in the body of a control");
            }
            return TableCalls.apply(c, node, table);
        }
        return builtIn(c, node, receiver, member.name());
    }

    private static Value builtIn(Context c, CallContext node, Value receiver, NameContext method) {
        Code code = c.code();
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
            int count = Expressions.integer(c, given.get(0).expression(), "the count", 0, Integer.MAX_VALUE);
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
