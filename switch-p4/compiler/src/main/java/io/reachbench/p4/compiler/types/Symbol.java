package io.reachbench.p4.compiler.types;

import io.reachbench.p4.compiler.syntax.P4Parser.BlockContext;
import io.reachbench.p4.compiler.syntax.P4Parser.BlockDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExternDeclarationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.PrototypeContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a name can stand for. A declaration with a body keeps its scope, because it is lowered where it is used. */
public sealed interface Symbol
        permits Value, Symbol.TypeName, Symbol.Routine, Symbol.ExternFunction, Symbol.ExternType, Symbol.BlockType {
    enum Direction {
        NONE,
        IN,
        OUT,
        INOUT;

        public boolean writes() {
            return this == OUT || this == INOUT;
        }
    }

    record Parameter(
            NameContext name,
            Direction direction,
            Type type,
            @Nullable Value fallback) {}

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
        public String name() {
            return declaration.name().getText();
        }
    }

    /** A parser, a control or a package. */
    record BlockType(BlockDeclarationContext declaration, Scope scope) implements Symbol {
        public String name() {
            return declaration.name().getText();
        }

        public String kind() {
            return declaration.kind.getText();
        }

        public boolean hasBody() {
            return declaration.block() != null || !declaration.state().isEmpty();
        }
    }
}
