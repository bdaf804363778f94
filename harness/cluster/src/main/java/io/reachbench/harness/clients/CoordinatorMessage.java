package io.reachbench.harness.clients;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.runtime.threads.HostCpuDemand;
import java.time.Duration;
import java.util.Map;

/** What the coordinator sends to a client, in the order of a run. */
public sealed interface CoordinatorMessage {
    /** One client's part of a trial. The answer is {@link ClientMessage.Prepared}. */
    @JsonTypeName("Job")
    record Job(
            RemoteConfig cluster,
            Map<String, String> properties,
            HostCpuDemand cpuDemand,
            Phase phase,
            long warmupNanos,
            long operations,
            long timeNanos,
            boolean withSamples)
            implements CoordinatorMessage {
        RunPlan.Extent extent() {
            return new RunPlan.Extent(Duration.ofNanos(warmupNanos), operations, Duration.ofNanos(timeNanos));
        }
    }

    /** The answer is {@link ClientMessage.Time}. */
    @JsonTypeName("TellTime")
    record TellTime() implements CoordinatorMessage {}

    /** Sessions open only when every client is prepared, so that no lease runs out while one waits for a slow host. */
    @JsonTypeName("Connect")
    record Connect() implements CoordinatorMessage {}

    /** @param atNanos by the client's clock */
    @JsonTypeName("Start")
    record Start(long atNanos) implements CoordinatorMessage {}

    /** Ends the run early, as Ctrl-C would. */
    @JsonTypeName("Stop")
    record Stop() implements CoordinatorMessage {}

    /** Sessions close only when every client is idle, since that can make the store write back. */
    @JsonTypeName("Close")
    record Close() implements CoordinatorMessage {}
}
