package io.reachbench.harness.report.diff;

/** What a change amounts to. Of several, the first decides. */
public enum Verdict {
    REGRESSION("regression"),
    UNCLEAR("cannot tell"),
    BETTER("better"),
    WITHIN("ok"),

    /** It is shown, and decides nothing. */
    NOT_JUDGED("");

    private final String words;

    Verdict(String words) {
        this.words = words;
    }

    @Override
    public String toString() {
        return words;
    }
}
