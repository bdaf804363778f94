package io.reachbench.harness.report.diagnosis;

import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import java.util.ArrayList;
import java.util.List;

/** Writes a finding: its summary, then any evidence, and last its remedy. */
final class FindingBuilder {
    private final Cause cause;
    private final boolean alarm;
    private final List<String> evidence = new ArrayList<>();
    private String summary = "";

    private FindingBuilder(Cause cause, boolean alarm) {
        this.cause = cause;
        this.alarm = alarm;
    }

    static FindingBuilder finding(Cause cause, boolean alarm) {
        return new FindingBuilder(cause, alarm);
    }

    /** Takes what {@link Wording#sentence} does, as {@link #evidence} does too. */
    FindingBuilder summary(String text, Object... values) {
        summary = Wording.sentence(text, values);
        return this;
    }

    FindingBuilder evidence(String text, Object... values) {
        evidence.add(Wording.sentence(text, values));
        return this;
    }

    Finding remedy(String remedy) {
        return new Finding(cause, alarm, cause.inHarness(), summary, List.copyOf(evidence), remedy, List.of());
    }
}
