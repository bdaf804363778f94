package io.reachbench.harness.doctor;

import java.util.List;

/**
 * One thing that was looked at.
 *
 * @param remedy lines of advice and commands, if it is not in order
 */
public record Check(String subject, Verdict verdict, String found, List<String> remedy) {
    /** What it means for a run. */
    public enum Verdict {
        OK,
        /** This system does not tell. */
        UNKNOWN,
        /** Runs will work, but be slower or less steady. */
        ADVICE,
        /** Runs will fail. */
        FAILED
    }

    static Check ok(String subject, String found) {
        return new Check(subject, Verdict.OK, found, List.of());
    }

    static Check unknown(String subject) {
        return new Check(subject, Verdict.UNKNOWN, "this system does not say", List.of());
    }

    static Check advice(String subject, String found, String... remedy) {
        return new Check(subject, Verdict.ADVICE, found, List.of(remedy));
    }

    static Check failed(String subject, String found, String... remedy) {
        return new Check(subject, Verdict.FAILED, found, List.of(remedy));
    }
}
