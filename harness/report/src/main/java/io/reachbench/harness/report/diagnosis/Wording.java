package io.reachbench.harness.report.diagnosis;

import io.reachbench.metrics.CounterSample.Part;
import java.util.Locale;

/** How findings write their figures. */
final class Wording {
    private Wording() {}

    /** Formats, capitalizes and adds the full stop. */
    static String sentence(String format, Object... values) {
        String text = String.format(Locale.ROOT, format, values);
        return Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".";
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
