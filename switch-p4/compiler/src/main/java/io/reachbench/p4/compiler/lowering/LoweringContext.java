package io.reachbench.p4.compiler.lowering;

import io.reachbench.p4.compiler.syntax.Diagnostics;
import io.reachbench.p4.compiler.syntax.P4Parser.AnnotationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.types.InstancePath;
import io.reachbench.p4.compiler.types.Scope;
import io.reachbench.p4.compiler.types.Value.Place;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * The state of the lowering at one point of the program.
 *
 * @param path the enclosing parser or control instance
 * @param exitLabel the block that {@code exit}, or a parser error, leaves
 */
record LoweringContext(
        IrBuilder code, ProgramObjects objects, Scope scope, InstancePath path, int exitLabel, Body body) {

    /** What is being lowered, the block that its {@code return} leaves, and where a function's result goes. */
    record Body(
            BodyKind kind,
            int returnLabel,
            @Nullable Place result,
            @Nullable Loop loop) {
        Body(BodyKind kind, int returnLabel, @Nullable Place result) {
            this(kind, returnLabel, result, null);
        }
    }

    /** The blocks that {@code break} and {@code continue} leave. */
    record Loop(int breakLabel, int continueLabel) {}

    LoweringContext inLoop(Loop loop) {
        return within(path, new Body(body.kind(), body.returnLabel(), body.result(), loop));
    }

    LoweringContext in(Scope other) {
        return new LoweringContext(code, objects, other, path, exitLabel, body);
    }

    LoweringContext nested() {
        return in(scope.child());
    }

    LoweringContext exitingTo(int label) {
        return new LoweringContext(code, objects, scope, path, label, body);
    }

    LoweringContext within(InstancePath otherPath, Body other) {
        return new LoweringContext(code, objects, scope, otherPath, exitLabel, other);
    }

    /** Makes a traced program print a line here. */
    void trace(String line) {
        code.trace("traceLabel", objects.message(line, List.of()));
    }

    /** Stops the switch with a message that names this place. */
    void fail(ParserRuleContext at, String cause) {
        code.run("fail", objects.message(Diagnostics.place(at.getStart()) + ": " + cause, List.of()));
    }

    BodyKind kind() {
        return body.kind();
    }

    /** The path of what is instantiated at a node. A name that begins with a dot is absolute. */
    InstancePath child(String name, ParserRuleContext at) {
        String qualified =
                name.startsWith(".") ? name.substring(1) : path.name().isEmpty() ? name : path.name() + "." + name;
        return new InstancePath(qualified, path.key() + "/" + at.getStart().getTokenIndex());
    }

    /** The path of a declared object, whose name for the control plane {@code @name} overrides. */
    InstancePath child(List<AnnotationContext> annotations, NameContext declared) {
        return child(Annotations.name(annotations).orElse(declared.getText()), declared);
    }
}
