package io.reachbench.harness.experiment;

import io.reachbench.client.driver.Plan;
import io.reachbench.client.measure.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a reader must know before quoting a run's figures. */
final class Caveats {
    private static final double TARGET_MET = 0.95;

    private Caveats() {}

    static List<String> of(Trial trial, Plan plan, Measurement measured, boolean workloadDeletes) {
        String name = trial.binding().name();
        List<String> caveats = new ArrayList<>();
        List<String> unsafe = RunResult.unsafeSettings(trial);
        if (!unsafe.isEmpty()) {
            caveats.add(name + " ran with " + String.join(" and ", unsafe) + ", which is unsafe.");
        }
        if (measured.missing() > 0) {
            caveats.add(String.format(
                    Locale.ROOT,
                    "%,d operations of %s found their record missing. %s",
                    measured.missing(),
                    name,
                    workloadDeletes
                            ? "The workload deletes records, so some are expected."
                            : "The records must be stored first, by `bin/ycsb load " + name
                                    + "` with the same properties, in an engine that keeps them."));
        }
        if (measured.warmupFailures() > 0) {
            caveats.add(String.format(
                    Locale.ROOT, "%,d operations of %s failed during the warm-up.", measured.warmupFailures(), name));
        }
        if (measured.interrupted()) {
            return caveats;
        }
        // One operation of slack, since a slow run's period can end between two of them.
        if (measured.tally().answeredInPeriod() + 1 < TARGET_MET * plan.target() * measured.seconds()) {
            caveats.add(String.format(
                    Locale.ROOT,
                    "%s reached %,.0f of the %,.0f op/s of its target.",
                    name,
                    measured.throughput(),
                    plan.target()));
        }
        long rate = Cap.rateOf(trial);
        if (rate > 0 && Cap.utilization(rate, measured) < Cap.SATURATED) {
            caveats.add(String.format(
                    Locale.ROOT,
                    "The busiest server of %s used only %.0f%% of server.rate=%d, so that run's throughput is not the"
                            + " rack's capacity. Try a lower server.rate or a larger window.",
                    name,
                    100 * Cap.utilization(rate, measured),
                    rate));
        }
        if ((long) plan.window() * plan.threads() > Cap.maxOutstanding(trial)) {
            caveats.add("At server.rate=" + rate + ", the window of " + name + " can queue at one server for over a"
                    + " quarter of the timeout. Try a smaller window or a longer timeout.");
        }
        return caveats;
    }
}
