package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.Wording.percent;

import io.reachbench.api.Role;
import io.reachbench.metrics.CounterSample.Part;
import io.reachbench.metrics.Metrics;

/**
 * A thread that requests pass through.
 *
 * @param part the role or session that reports the thread's counters
 * @param running the part of the period that it was on a CPU
 * @param queued the part that it had work and no CPU
 */
record ServingThread(Part part, double running, double queued) {
    double awake() {
        return Math.min(1, running + queued);
    }

    boolean isServer() {
        return part.kind().equals(Role.SERVER);
    }

    boolean isClient() {
        return part.kind().equals("session");
    }

    boolean isSwitch() {
        return part.kind().equals("switch");
    }

    long preemptions() {
        return part.get(Metrics.THREAD_PREEMPTIONS);
    }

    String name() {
        return isClient() ? "client thread " + part.index() : "the thread of " + Wording.name(part);
    }

    String describe() {
        return Wording.sentence(
                "%s ran %s of the time and waited %s for a CPU", name(), percent(running), percent(queued));
    }
}
