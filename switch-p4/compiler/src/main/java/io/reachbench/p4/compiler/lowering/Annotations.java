package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.diagnostics.Diagnostics.invalid;

import io.reachbench.p4.compiler.syntax.P4Parser.AnnotationContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ExpressionContext;
import io.reachbench.p4.compiler.syntax.P4Parser.StringContext;
import java.util.ArrayList;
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
        List<Integer> numbers = new ArrayList<>();
        for (ExpressionContext argument : arguments(annotations, name)) {
            numbers.add(ExpressionLowering.integer(c, argument, "@" + name, 0, max));
        }
        return numbers;
    }

    private static List<ExpressionContext> arguments(List<AnnotationContext> annotations, String name) {
        List<ExpressionContext> arguments = new ArrayList<>();
        for (AnnotationContext annotation : annotations) {
            if (annotation.name().getText().equals(name)) {
                arguments.addAll(annotation.expression());
            }
        }
        return arguments;
    }
}
