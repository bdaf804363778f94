package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.Arguments.Parameter;
import io.reachbench.p4.compiler.P4Parser.BlockContext;
import io.reachbench.p4.compiler.P4Parser.BlockDeclarationContext;
import io.reachbench.p4.compiler.P4Parser.ExternDeclarationContext;
import io.reachbench.p4.compiler.P4Parser.PrototypeContext;
import java.util.List;

/** What a name can stand for. A declaration with a body keeps its scope, because it is lowered where it is used. */
sealed interface Symbol
        permits Value, Symbol.TypeName, Symbol.Routine, Symbol.ExternFunction, Symbol.ExternType, Symbol.BlockType {
    record TypeName(Type type) implements Symbol {}

    /**
     * An action or a function.
     *
     * @param name as the control plane sees it
     * @param global whether it is declared outside any control, and so sees no variables but its own
     */
    record Routine(
            String name,
            boolean action,
            boolean global,
            List<Parameter> parameters,
            Type result,
            BlockContext body,
            Scope scope)
            implements Symbol {}

    record ExternFunction(List<PrototypeContext> overloads, Scope scope) implements Symbol {}

    record ExternType(ExternDeclarationContext declaration, Scope scope) implements Symbol {
        String name() {
            return declaration.name().getText();
        }
    }

    /** A parser, a control or a package. */
    record BlockType(BlockDeclarationContext declaration, Scope scope) implements Symbol {
        String name() {
            return declaration.name().getText();
        }

        String kind() {
            return declaration.kind.getText();
        }

        boolean hasBody() {
            return declaration.block() != null || !declaration.state().isEmpty();
        }
    }
}
