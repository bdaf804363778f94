package io.reachbench.harness.fleet;

import io.reachbench.client.driver.Plan;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.remote.Briefing;
import java.time.Duration;
import java.util.Map;

/** What the conductor says to a client, in the order of a run. */
public sealed interface Order {
    /** One client's part of a trial. The answer is {@link Report.Prepared}. */
    record Job(
            Briefing cluster,
            Map<String, String> properties,
            Phase phase,
            long warmupNanos,
            long operations,
            long timeNanos,
            boolean withSamples)
            implements Order {
        Plan.Extent extent() {
            return new Plan.Extent(Duration.ofNanos(warmupNanos), operations, Duration.ofNanos(timeNanos));
        }
    }

    /** The answer is {@link Report.Time}. */
    record TellTime() implements Order {}

    /** Sessions open only when every client is prepared, so that no lease runs out while one waits for a slow host. */
    record Connect() implements Order {}

    /** @param atNanos by the client's clock */
    record Start(long atNanos) implements Order {}

    /** Ends the run early, as Ctrl-C would. */
    record Stop() implements Order {}

    /** Sessions close only when every client is idle, since that can make the store write back. */
    record Close() implements Order {}
}
