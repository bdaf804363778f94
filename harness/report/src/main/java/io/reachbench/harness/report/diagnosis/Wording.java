package io.reachbench.harness.report.diagnosis;

import io.reachbench.harness.report.Cells;
import io.reachbench.metrics.CounterSample.Part;
import java.util.Locale;

/** How findings write their figures. */
final class Wording {
    private Wording() {}

    /**
     * Formats, capitalizes and adds the full stop. Without values, the text is a finished sentence and stays as it is.
     */
    static String sentence(String text, Object... values) {
        return values.length == 0 ? text : Cells.capitalized(String.format(Locale.ROOT, text, values)) + ".";
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, share > 0 && share < 0.01 ? "%.2f%%" : "%.0f%%", 100 * share);
    }

    static String name(Part part) {
        return switch (part.kind()) {
            case "session" -> "client " + part.index();
            case "switch" -> "the switch";
            default -> part.kind() + " " + part.index();
        };
    }
}
