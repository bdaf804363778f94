package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.P4Parser.AnnotationContext;
import io.reachbench.p4.compiler.P4Parser.NameContext;
import io.reachbench.p4.compiler.Value.Place;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * Where in the program the lowering is.
 *
 * @param path the enclosing parser or control instance
 * @param exitLabel the block that {@code exit}, or a parser error, leaves
 */
record Context(Code code, Inventory inventory, Scope scope, Path path, int exitLabel, Body body) {
    /** An instance's dotted name, and a key that tells it from any other instance with that name. */
    record Path(String name, String key) {
        static final Path TOP = new Path("", "");
    }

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

    Context within(Path otherPath, Body other) {
        return new Context(code, inventory, scope, otherPath, exitLabel, other);
    }

    /** Makes a traced program print a line here. */
    void trace(String line) {
        code.trace("traceLabel", Ir.of(inventory.labels.size()));
        inventory.labels.add(line);
    }

    Kind kind() {
        return body.kind();
    }

    /** The path of what is instantiated at a node. A name that begins with a dot is absolute. */
    Path child(String name, ParserRuleContext at) {
        String qualified =
                name.startsWith(".") ? name.substring(1) : path.name().isEmpty() ? name : path.name() + "." + name;
        return new Path(qualified, path.key() + "/" + at.getStart().getTokenIndex());
    }

    /** The path of a declared object, whose name for the control plane {@code @name} overrides. */
    Path child(List<AnnotationContext> annotations, NameContext declared) {
        return child(Annotations.name(annotations).orElse(declared.getText()), declared);
    }
}
