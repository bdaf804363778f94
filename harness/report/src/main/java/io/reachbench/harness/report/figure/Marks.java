package io.reachbench.harness.report.figure;

import io.reachbench.harness.report.figure.Chart.Look;
import io.reachbench.harness.report.figure.Chart.Series;
import io.reachbench.harness.report.figure.Drawing.At;
import io.reachbench.harness.report.figure.Drawing.Outline;
import io.reachbench.harness.report.figure.Drawing.Stroke;
import java.util.List;
import java.util.stream.IntStream;

/** Draws a series' bars, lines and symbols. Hatching, symbols and dashes tell series apart where colour cannot. */
record Marks(Drawing drawing) {
    private static final double SYMBOL = 4;
    private static final double HOLLOW_SYMBOL = 5.5;
    private static final int CIRCLE_CORNERS = 16;
    private static final double PATTERN_GAP = 2.6;
    private static final double DOT = 0.45;

    /** A look's dashes are in a screen's pixels. */
    private static final double POINTS_PER_PIXEL = 0.45;

    /** Takes two opposite corners. */
    void bar(At one, At other, Look look, boolean hollow) {
        At from = new At(Math.min(one.x(), other.x()), Math.min(one.y(), other.y()));
        At to = new At(Math.max(one.x(), other.x()), Math.max(one.y(), other.y()));
        drawing.shapes.add(new Outline(
                box(from, to),
                hollow ? Drawing.WHITE : look.color(),
                hollow ? new Stroke(look.color(), 0.8) : new Stroke(Drawing.BLACK, 0.3)));
        if (look.hatch() != null) {
            hatch(from, to, look.hatch(), hollow ? look.color() : isDark(look.color()) ? Drawing.WHITE : Drawing.BLACK);
        } else if (look.dotted()) {
            dots(from, to, hollow ? look.color() : isDark(look.color()) ? Drawing.WHITE : Drawing.BLACK);
        }
    }

    void line(List<At> points, Series series) {
        List<Double> dash = series.hollow()
                ? List.of(1.0, 1.5)
                : series.look().dash().stream()
                        .map(length -> length * POINTS_PER_PIXEL)
                        .toList();
        if (points.size() > 1) {
            drawing.shapes.add(new Outline(
                    List.copyOf(points), null, new Stroke(series.look().color(), series.hollow() ? 0.8 : 1, dash)));
        }
    }

    void symbol(At centre, Series series) {
        Look look = series.look();
        boolean hollow = series.hollow() || look.outlined();
        double size = hollow ? HOLLOW_SYMBOL : SYMBOL;
        List<Double> corners = look.corners();
        List<At> points = IntStream.range(0, corners.isEmpty() ? CIRCLE_CORNERS : corners.size() / 2)
                .mapToObj(i -> corners.isEmpty()
                        ? new At(
                                Math.cos(2 * Math.PI * i / CIRCLE_CORNERS) / 2,
                                Math.sin(2 * Math.PI * i / CIRCLE_CORNERS) / 2)
                        : new At(corners.get(2 * i) / 10 - 0.5, corners.get(2 * i + 1) / 10 - 0.5))
                .map(unit -> new At(centre.x() + size * unit.x(), centre.y() + size * unit.y()))
                .toList();
        drawing.shapes.add(new Outline(
                points,
                hollow ? Drawing.WHITE : look.color(),
                hollow ? new Stroke(look.color(), 0.7) : new Stroke(Drawing.BLACK, 0.25)));
    }

    /** With a cross stroke at each end. */
    void whisker(At low, At high) {
        Stroke stroke = new Stroke(Drawing.BLACK, 0.5);
        double across = low.x() == high.x() ? 1.3 : 0;
        double along = 1.3 - across;
        drawing.line(stroke, low, high);
        for (At end : List.of(low, high)) {
            drawing.line(stroke, new At(end.x() - across, end.y() - along), new At(end.x() + across, end.y() + along));
        }
    }

    /** By its grey value. */
    private static boolean isDark(String color) {
        int rgb = Integer.decode(color);
        return 0.3 * (rgb >> 16) + 0.59 * ((rgb >> 8) & 0xFF) + 0.11 * (rgb & 0xFF) < 128;
    }

    /** Parallel lines, each cut to the box. */
    private void hatch(At from, At to, double angle, String color) {
        double dx = Math.cos(angle);
        double dy = -Math.sin(angle);
        double halfWidth = (to.x() - from.x()) / 2;
        double halfHeight = (to.y() - from.y()) / 2;
        int lines = (int) (Math.hypot(halfWidth, halfHeight) / PATTERN_GAP);
        for (int i = -lines; i <= lines; i++) {
            // From the box's centre, a point of the line, and how far the line runs each way before it leaves.
            double x = -dy * i * PATTERN_GAP;
            double y = dx * i * PATTERN_GAP;
            double start = Math.max(
                    Math.min((-halfWidth - x) / dx, (halfWidth - x) / dx),
                    Math.min((-halfHeight - y) / dy, (halfHeight - y) / dy));
            double end = Math.min(
                    Math.max((-halfWidth - x) / dx, (halfWidth - x) / dx),
                    Math.max((-halfHeight - y) / dy, (halfHeight - y) / dy));
            if (start < end) {
                double centreX = from.x() + halfWidth + x;
                double centreY = from.y() + halfHeight + y;
                drawing.line(
                        new Stroke(color, 0.3),
                        new At(centreX + start * dx, centreY + start * dy),
                        new At(centreX + end * dx, centreY + end * dy));
            }
        }
    }

    private void dots(At from, At to, String color) {
        int columns = Math.max(1, (int) ((to.x() - from.x()) / PATTERN_GAP));
        for (int column = 0; column < columns; column++) {
            double x = from.x() + (to.x() - from.x()) * (column + 0.5) / columns;
            if (to.y() - from.y() > PATTERN_GAP / 2) {
                drawing.line(
                        new Stroke(color, 2 * DOT, List.of(2 * DOT, PATTERN_GAP - 2 * DOT)),
                        new At(x, to.y() - 2 * DOT),
                        new At(x, from.y() + DOT));
            }
        }
    }

    private static List<At> box(At from, At to) {
        return List.of(from, new At(to.x(), from.y()), to, new At(from.x(), to.y()));
    }
}
