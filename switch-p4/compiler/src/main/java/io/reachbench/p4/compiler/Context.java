package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.P4Parser.AnnotationContext;
import io.reachbench.p4.compiler.P4Parser.NameContext;
import io.reachbench.p4.compiler.Value.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where in the program the lowering is.
 *
 * @param path the dotted name of the enclosing parser or control instance, empty at the top level
 * @param exitLabel the block that {@code exit}, or a parser error, leaves
 */
record Context(Code code, Inventory inventory, Scope scope, String path, int exitLabel, Body body) {
    enum Kind {
        TOP_LEVEL,
        PARSER,
        CONTROL,
        ACTION,
        FUNCTION
    }

    /** What is being lowered, the block that its {@code return} leaves, and where a function's result goes. */
    record Body(Kind kind, int returnLabel, @Nullable Place result) {}

    Context in(Scope other) {
        return new Context(code, inventory, other, path, exitLabel, body);
    }

    Context nested() {
        return in(scope.child());
    }

    Context exitingTo(int label) {
        return new Context(code, inventory, scope, path, label, body);
    }

    Context within(String otherPath, Body other) {
        return new Context(code, inventory, scope, otherPath, exitLabel, other);
    }

    Kind kind() {
        return body.kind();
    }

    String qualify(String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    /** The name that the control plane sees, which {@code @name} overrides. */
    String publicName(List<AnnotationContext> annotations, NameContext declared) {
        String name = Annotations.name(annotations).orElse(declared.getText());
        return name.startsWith(".") ? name.substring(1) : qualify(name);
    }
}
