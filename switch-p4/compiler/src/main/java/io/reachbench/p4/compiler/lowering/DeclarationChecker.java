package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.lowering.ArgumentPassing.Argument;
import io.reachbench.p4.compiler.syntax.Diagnostics;
import io.reachbench.p4.compiler.syntax.P4Parser.ActionDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.AnnotationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ArgumentContext;
import io.reachbench.p4.compiler.syntax.P4Parser.BlockContext;
import io.reachbench.p4.compiler.syntax.P4Parser.BlockDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ConstantDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.DeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.DeclaredContext;
import io.reachbench.p4.compiler.syntax.P4Parser.EnumDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExternDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExternFunctionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.FunctionDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.InstanceDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NamesDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.PrototypeContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StructDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TableDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TypeArgumentsContext;
import io.reachbench.p4.compiler.syntax.P4Parser.TypedefDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ValueSetDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.VariableDeclarationContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Symbol;
import io.reachbench.p4.compiler.types.Symbol.BlockType;
import io.reachbench.p4.compiler.types.Symbol.ExternFunction;
import io.reachbench.p4.compiler.types.Symbol.ExternType;
import io.reachbench.p4.compiler.types.Symbol.Parameter;
import io.reachbench.p4.compiler.types.Symbol.Routine;
import io.reachbench.p4.compiler.types.Symbol.TypeName;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Opaque;
import io.reachbench.p4.compiler.types.Value.BlockInstance;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Checks declarations, at the top level or local to a parser or control, and enters them in the scope. */
final class DeclarationChecker {
    private DeclarationChecker() {}

    static void declare(LoweringContext c, DeclarationContext declaration) {
        DeclaredContext node = declaration.declared();
        c.code().enter(node);
        if (node instanceof ConstantDeclarationContext constant) {
            StatementLowering.constant(c, constant.type(), constant.name(), constant.expression());
        } else if (node instanceof InstanceDeclarationContext instance) {
            instance(c, instance, declaration.annotation());
        } else if (node instanceof ActionDeclarationContext action && c.kind() != BodyKind.PARSER) {
            String name = c.child(declaration.annotation(), action.name()).name();
            boolean global = c.kind() == BodyKind.TOP_LEVEL;
            List<Parameter> parameters = ArgumentPassing.parameters(c, action.parameters());
            Scope scope = c.scope().child();
            routine(c, action.name(), new Routine(name, true, global, parameters, Opaque.VOID, action.block(), scope));
        } else if (c.kind() == BodyKind.TOP_LEVEL) {
            global(c, node);
        } else if (node instanceof VariableDeclarationContext variable) {
            StatementLowering.variable(c, variable.type(), variable.name(), variable.expression());
        } else if (node instanceof TableDeclarationContext table && c.kind() == BodyKind.CONTROL) {
            c.scope().declare(table.name(), TableChecker.declare(c, table, declaration.annotation()));
        } else if (node instanceof ValueSetDeclarationContext set && c.kind() == BodyKind.PARSER) {
            c.scope()
                    .declare(
                            set.name(), ParserLowering.valueSet(c, set, c.child(declaration.annotation(), set.name())));
        } else {
            throw invalid(
                    node, "this cannot be declared in a " + c.kind().name().toLowerCase(Locale.ROOT));
        }
        c.code().exit();
    }

    private static void global(LoweringContext c, DeclaredContext node) {
        Scope scope = c.scope();
        if (node instanceof StructDeclarationContext struct) {
            scope.declare(struct.name(), new TypeName(TypeResolver.struct(c, struct)));
            c.objects()
                    .places
                    .put(struct.kind.getText() + " " + struct.name().getText(), Diagnostics.place(struct.getStart()));
        } else if (node instanceof EnumDeclarationContext enumeration) {
            scope.declare(enumeration.name(), new TypeName(TypeResolver.enumeration(c, enumeration)));
        } else if (node instanceof TypedefDeclarationContext typedef) {
            typedef(c, typedef);
        } else if (node instanceof NamesDeclarationContext names) {
            names(c.objects(), names);
        } else if (node instanceof ExternDeclarationContext extern) {
            scope.declare(extern.name(), new ExternType(extern, scope.child()));
        } else if (node instanceof ExternFunctionContext function) {
            NameContext name = function.prototype().name();
            if (scope.find(name.getText(), true) instanceof ExternFunction earlier) {
                earlier.overloads().add(function.prototype());
            } else {
                scope.declare(name, new ExternFunction(new ArrayList<>(List.of(function.prototype())), scope.child()));
            }
        } else if (node instanceof FunctionDeclarationContext function) {
            function(c, function.prototype(), function.block());
        } else if (node instanceof BlockDeclarationContext block) {
            block(c, block);
        } else {
            throw invalid(node, "this cannot be declared at the top level");
        }
    }

    private static void typedef(LoweringContext c, TypedefDeclarationContext node) {
        if (node.type() == null) {
            throw unsupported(node, "a type declared inside a typedef");
        }
        Type type = TypeResolver.resolve(c, node.type());
        if (type instanceof Opaque && !type.equals(Opaque.INT) && !type.equals(Opaque.STRING)) {
            throw unsupported(node, "a typedef of " + type);
        }
        boolean isNew = node.kind.getText().equals("type");
        if (isNew && !(type instanceof Type.Bits || type instanceof Type.Bool || type instanceof Type.Named)) {
            throw invalid(node, "a type declaration needs bit<W>, int<W>, bool or another such type, not " + type);
        }
        c.scope()
                .declare(
                        node.name(),
                        new TypeName(isNew ? new Type.Named(node.name().getText(), type) : type));
    }

    private static void names(ProgramObjects objects, NamesDeclarationContext node) {
        Map<String, BigInteger> errors = objects.errors.members();
        for (NameContext name : node.name()) {
            boolean isNew = node.kind.getText().equals("error")
                    ? errors.putIfAbsent(name.getText(), BigInteger.valueOf(errors.size())) == null
                    : objects.matchKinds.add(name.getText());
            if (!isNew) {
                throw invalid(name, name.getText() + " is already declared");
            }
        }
    }

    private static void function(LoweringContext c, PrototypeContext prototype, BlockContext body) {
        NameContext name = prototype.name();
        if (prototype.typeParameters() != null) {
            throw unsupported(name, "generic functions");
        }
        Type result = TypeResolver.resolve(c, prototype.type());
        if (!result.equals(Opaque.VOID)) {
            if (result instanceof Opaque) {
                throw unsupported(prototype, "a function that returns " + result);
            } else if (!StatementLowering.alwaysReturns(body)) {
                throw invalid(name, name.getText() + " does not return a value on every path");
            }
        }
        List<Parameter> parameters = ArgumentPassing.parameters(c, prototype.parameters());
        if (c.scope().find(name.getText(), true) instanceof Routine earlier && !earlier.action()) {
            throw unsupported(name, "overloaded functions");
        }
        Scope scope = c.scope().child();
        routine(c, name, new Routine(name.getText(), false, true, parameters, result, body, scope));
    }

    private static void routine(LoweringContext c, NameContext name, Routine routine) {
        boolean generic = false;
        for (Parameter parameter : routine.parameters()) {
            if (parameter.type() instanceof Opaque && routine.action()) {
                throw invalid(parameter.name(), "an action cannot have a parameter of type " + parameter.type());
            }
            generic |= parameter.type() instanceof Opaque;
        }
        // A body that depends on compile-time arguments can be checked only where it is called.
        if (!generic) {
            c.code()
                    .check(() -> CallInliner.inline(
                            c, routine, ArgumentPassing.placeholders(c.code(), routine.parameters())));
        }
        c.scope().declare(name, routine);
    }

    private static void block(LoweringContext c, BlockDeclarationContext node) {
        BlockType block = new BlockType(node, c.scope().child());
        if (block.hasBody()) {
            if (!block.kind().equals(node.block() == null ? "parser" : "control")) {
                throw invalid(node, "a parser has states, a control has an apply block, and a package has neither");
            } else if (node.typeParameters() != null) {
                throw unsupported(node, "generic parsers and controls");
            }
            c.objects().unapplied.put(node, block);
        }
        c.scope().declare(node.name(), block);
    }

    private static void instance(
            LoweringContext c, InstanceDeclarationContext node, List<AnnotationContext> annotations) {
        if (node.getChildCount() > 4) {
            throw unsupported(node, "abstract methods");
        }
        Symbol type = TypeResolver.symbol(c, node.type());
        InstancePath path = c.child(annotations, node.name());
        List<ArgumentContext> given = node.arguments().argument();
        if (type instanceof ExternType extern) {
            TypeArgumentsContext written = node.type().typeArguments();
            List<Type> types = written == null ? List.of() : TypeResolver.resolveAll(c, written.type());
            c.scope().declare(node.name(), ExternObjects.instantiate(c, node.arguments(), extern, types, path));
        } else if (type instanceof BlockType block && block.kind().equals("package")) {
            c.scope().declare(node.name(), V1SwitchLowering.instantiate(c, node, block));
        } else if (type instanceof BlockType block) {
            c.scope().declare(node.name(), CallInliner.instantiate(c, node, block, given, path));
        } else {
            throw invalid(node, node.type().getText() + " cannot be instantiated");
        }
    }

    /** Checks the parsers and controls that nothing applies, unless they depend on compile-time arguments. */
    static void checkUnapplied(LoweringContext c) {
        for (BlockType block : List.copyOf(c.objects().unapplied.values())) {
            if (block.declaration().parameters().size() > 1) {
                continue;
            }
            BlockInstance instance =
                    new BlockInstance(block, block.scope(), c.child(block.name(), block.declaration()));
            List<Parameter> parameters = CallInliner.parameters(c, instance);
            List<Argument> arguments = new ArrayList<>();
            for (Parameter parameter : parameters) {
                if (!(parameter.type() instanceof Opaque opaque)) {
                    arguments.add(new Argument(parameter, c.code().variable(parameter.type())));
                } else if (opaque.name().startsWith("packet_")) {
                    arguments.add(new Argument(parameter, PacketLowering.instance(c, parameter.name(), opaque.name())));
                }
            }
            if (arguments.size() == parameters.size()) {
                c.objects().forgetInstances();
                c.code().check(() -> CallInliner.apply(c, instance, arguments));
            }
        }
    }
}
