package io.reachbench.harness.report.figure;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shapes on a white page, in points from its top left corner. Later ones cover earlier ones. */
final class Drawing {
    static final String BLACK = "#000000";
    static final String WHITE = "#ffffff";

    sealed interface Shape {}

    record At(double x, double y) {}

    /** @param dash lengths of line and gap in turn, or none */
    record Stroke(String color, double width, List<Double> dash) {
        Stroke(String color, double width) {
            this(color, width, List.of());
        }
    }

    /** It is closed if it is filled. */
    record Outline(List<At> points, @Nullable String fill, Stroke stroke) implements Shape {}

    /**
     * @param at a point on its baseline
     * @param anchor how far along the text that point is: 0, 0.5 or 1
     * @param upright whether it reads from left to right, and not upwards
     */
    record Label(String text, At at, double size, double anchor, boolean upright) implements Shape {}

    final List<Shape> shapes = new ArrayList<>();
    final double width;
    final double height;

    Drawing(double width, double height) {
        this.width = width;
        this.height = height;
    }

    void line(Stroke stroke, At... points) {
        shapes.add(new Outline(List.of(points), null, stroke));
    }

    void text(String text, double x, double y, double size, double anchor) {
        shapes.add(new Label(text, new At(x, y), size, anchor, true));
    }
}
