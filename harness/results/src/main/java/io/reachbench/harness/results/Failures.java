package io.reachbench.harness.results;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The sentences that say why a run counts as failed. */
public final class Failures {
    private Failures() {}

    /** @param causes of the failed operations, with their counts */
    public static List<String> of(
            double pausedSeconds, long failed, long operations, Map<String, Long> causes, List<String> errors) {
        List<String> failures = new ArrayList<>();
        if (pausedSeconds > 0) {
            failures.add(ofPause(pausedSeconds));
        }
        if (failed > 0) {
            StringBuilder text =
                    new StringBuilder(String.format(Locale.ROOT, "%,d of %,d operations failed:", failed, operations));
            causes.forEach((cause, count) -> text.append(String.format(Locale.ROOT, "%n  %,d x %s", count, cause)));
            failures.add(text.toString());
        }
        failures.addAll(errors);
        return failures;
    }

    public static String ofPause(double seconds) {
        return String.format(
                Locale.ROOT,
                "the process was stopped for %,.1f s of the measured period, so the run is incomplete",
                seconds);
    }
}
