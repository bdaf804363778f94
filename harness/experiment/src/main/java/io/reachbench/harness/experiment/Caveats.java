package io.reachbench.harness.experiment;

import io.reachbench.client.driver.DriverSettings.Arrivals;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.Measurement;
import io.reachbench.harness.config.ExperimentSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a reader must know before quoting a run's figures. */
public final class Caveats {
    private static final double TARGET_MET = 0.95;
    private static final double UNSENT_TOLERATED = 0.01;
    private static final long NOTABLE_LAG_NANOS = 250_000_000;

    private Caveats() {}

    static List<String> of(Trial trial, RunPlan plan, Measurement measured) {
        String name = trial.binding().name();
        List<String> caveats = new ArrayList<>();
        List<String> unsafe = trial.unsafeSettings();
        if (!unsafe.isEmpty()) {
            caveats.add(name + " ran with " + String.join(" and ", unsafe) + ", which is unsafe.");
        }
        if (trial.isTrace() && trial.phase() == Phase.RUN && measured.operations() == 0 && !measured.interrupted()) {
            caveats.add("No request of the trace came after the warm-up, so nothing of " + name + " was measured.");
        }
        misses(trial, measured)
                .ifPresent(misses -> explanationOfMisses(trial).ifPresent(why -> caveats.add(misses + why)));
        if (measured.warmupFailures() > 0) {
            caveats.add(format("%,d operations of %s failed during the warm-up.", measured.warmupFailures(), name));
        }
        if (measured.interrupted()) {
            return caveats;
        }
        if (missedTarget(plan, measured)) {
            caveats.add(shortfall(name, plan, measured));
        } else if (measured.tally().maxLagNanos() >= NOTABLE_LAG_NANOS) {
            caveats.add(format(
                    "%s fell up to %,d ms behind its schedule. Only the latency from the schedule includes that wait.",
                    name, measured.tally().maxLagNanos() / 1_000_000));
        }
        if (trial.phase() == Phase.LOAD && measured.operations() < plan.extent().operations()) {
            caveats.add(format(
                    "The load of %s ended after %,d of its %,d records.",
                    name, measured.operations(), plan.extent().operations()));
        }
        long rate = RateCapRules.rateOf(trial);
        // A run that keeps to its target is meant to leave the servers room.
        boolean heldBack = plan.target() > 0 && !missedTarget(plan, measured);
        if (rate > 0 && !heldBack && RateCapRules.utilization(rate, measured) < RateCapRules.SATURATED) {
            caveats.add(format(
                    "The busiest server of %s used only %.0f%% of server.rate=%d, so that run's throughput is not the"
                            + " rack's capacity. Try a lower server.rate or a larger window.",
                    name, 100 * RateCapRules.utilization(rate, measured), rate));
        }
        if ((long) plan.window() * plan.threads() > RateCapRules.maxOutstanding(trial)) {
            caveats.add("At server.rate=" + rate + ", the window of " + name + " can queue at one server for over a"
                    + " quarter of the timeout. Try a smaller window or a longer timeout.");
        }
        return caveats;
    }

    /** The error of a run that missed records which should have been there. A miss is far cheaper than a read. */
    public static Optional<String> unexplainedMisses(Trial trial, Measurement measured) {
        return misses(trial, measured)
                .filter(misses -> explanationOfMisses(trial).isEmpty())
                .map(misses -> misses + howToLoad(trial));
    }

    private static Optional<String> explanationOfMisses(Trial trial) {
        if (trial.isTrace()) {
            return Optional.of("A trace has misses of its own, and more if it was not loaded first.");
        } else if (trial.workload().deletes()) {
            return Optional.of("The workload deletes records, so some are expected.");
        }
        return trial.settings().get(ExperimentSettings.KEEP)
                ? Optional.of("With data.keep=true, an earlier run may have deleted them.")
                : Optional.empty();
    }

    private static Optional<String> misses(Trial trial, Measurement measured) {
        if (measured.missing() == 0 || trial.retention() == Retention.NONE) {
            return Optional.empty();
        }
        String name = trial.binding().name();
        return Optional.of(format("%,d operations of %s found their record missing. ", measured.missing(), name));
    }

    private static String howToLoad(Trial trial) {
        if (trial.loadsFirst()) {
            return "They were not among the records that these properties load.";
        }
        String command = "`bin/ycsb load " + trial.binding().name();
        return trial.retention() == Retention.WHILE_RUNNING
                ? trial.retention().describe(trial.settings())
                        + ", so the records must be stored first, by `run --load`" + " or by " + command
                        + " --cluster FILE` since the cluster's servers started."
                : "The records must be stored first, by " + command + "` with the same properties.";
    }

    static boolean missedTarget(RunPlan plan, Measurement measured) {
        if (plan.target() == 0) {
            return false;
        }
        double expected = plan.target() * measured.seconds();
        // The period can end between two operations, and a Poisson schedule has more or fewer by chance.
        double slack = 1 + (plan.arrivals() == Arrivals.POISSON ? 4 * Math.sqrt(expected) : 0);
        return measured.tally().answeredInPeriod() + slack < TARGET_MET * expected
                || measured.tally().unsent()
                        > 1 + UNSENT_TOLERATED * measured.outcomes().scheduled();
    }

    private static String shortfall(String name, RunPlan plan, Measurement measured) {
        String unsent = measured.tally().unsent() == 0
                ? ""
                : format(
                        " %,d of %,d scheduled operations were never sent, and are in no latency.",
                        measured.tally().unsent(), measured.outcomes().scheduled());
        return format(
                "%s missed its target: it reached %,.1f of %,.1f op/s.%s",
                name, measured.throughput(), plan.target(), unsent);
    }

    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
