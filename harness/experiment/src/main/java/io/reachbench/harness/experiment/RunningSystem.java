package io.reachbench.harness.experiment;

import io.reachbench.api.Deployment;
import io.reachbench.client.driver.StartBarrier;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.net.Clock;
import java.util.List;
import java.util.Optional;

/** A system that a {@link TrialRuntime} has started or attached to. Close this, and not its deployment. */
public interface RunningSystem extends AutoCloseable {
    Deployment deployment();

    /** The time by which its clients run. */
    default Clock clock() {
        return Clock.SYSTEM;
    }

    /** What issues a trial's operations. */
    default LoadSource loadSource(WorkloadSource workload, StartBarrier barrier) {
        return new LocalLoadSource(deployment(), clock(), workload, barrier);
    }

    /** A sentence for each role that has died or restarted since the start. */
    default List<String> losses() {
        return List.of();
    }

    /** The name of each server's host, in partition order. Empty if the roles are in this process. */
    default List<String> serverHosts() {
        return List.of();
    }

    /** Present if it runs in virtual time. */
    default Optional<SimulationRecord> simulation() {
        return Optional.empty();
    }

    /** Whether other clients can reach it, and would show as more requests at its servers than the run made. */
    default boolean countsOtherClients() {
        return false;
    }

    @Override
    void close();
}
