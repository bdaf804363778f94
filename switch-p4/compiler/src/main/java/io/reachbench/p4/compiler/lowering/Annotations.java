package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;

import io.reachbench.p4.compiler.syntax.P4Parser.AnnotationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StringContext;
import java.util.List;
import java.util.Optional;

/** Reads the annotations that have a meaning here. */
final class Annotations {
    private Annotations() {}

    static boolean has(List<AnnotationContext> annotations, String name) {
        return annotations.stream()
                .anyMatch(annotation -> annotation.name().getText().equals(name));
    }

    static Optional<String> name(List<AnnotationContext> annotations) {
        for (ExpressionContext argument : arguments(annotations, "name")) {
            if (argument instanceof StringContext string) {
                return Optional.of(
                        string.getText().substring(1, string.getText().length() - 1));
            }
            throw invalid(argument, "@name needs a string");
        }
        return Optional.empty();
    }

    static List<Integer> numbers(LoweringContext c, List<AnnotationContext> annotations, String name, int max) {
        return arguments(annotations, name).stream()
                .map(argument -> ExpressionLowering.integer(c, argument, "@" + name, 0, max))
                .toList();
    }

    private static List<ExpressionContext> arguments(List<AnnotationContext> annotations, String name) {
        return annotations.stream()
                .filter(annotation -> annotation.name().getText().equals(name))
                .flatMap(annotation -> annotation.expression().stream())
                .toList();
    }
}
