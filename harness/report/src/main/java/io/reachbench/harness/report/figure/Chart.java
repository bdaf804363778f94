package io.reachbench.harness.report.figure;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A chart as {@code export.js} describes it.
 *
 * @param file its name without an ending, which may start with a subfolder
 * @param notes what its caption must say
 * @param reference a value of y at which a line is drawn
 */
public record Chart(
        String title,
        String file,
        List<String> notes,
        boolean legend,
        @Nullable Double reference,
        Axis x,
        Axis y,
        List<Series> series) {
    /** @param ordered whether a reader can tell the labels that are left out from those beside them */
    public record Axis(
            String name, double min, double max, boolean log, boolean categorical, boolean ordered, List<Tick> ticks) {
        /** From 0 to 1. */
        double place(double value) {
            return log ? Math.log(Math.max(value, min) / min) / Math.log(max / min) : (value - min) / (max - min);
        }
    }

    public record Tick(double value, String label) {}

    /** @param kind {@code bar}, {@code line} or {@code mark} */
    public record Series(String name, String kind, boolean hollow, Look look, List<Datum> data) {
        boolean isBars() {
            return kind.equals("bar");
        }

        boolean isLine() {
            return kind.equals("line");
        }
    }

    /** @param look if it is not that of its series */
    public record Datum(
            double x,
            @Nullable Double y,
            @Nullable Double low,
            @Nullable Double high,
            @Nullable Look look,
            String label) {}

    /**
     * @param corners of its symbol, as x and y in a square of 10. None for a circle
     * @param hatch the angle of a bar's hatching, in radians
     */
    public record Look(
            String color,
            List<Double> corners,
            boolean outlined,
            @Nullable Double hatch,
            boolean dotted,
            List<Double> dash) {}
}
