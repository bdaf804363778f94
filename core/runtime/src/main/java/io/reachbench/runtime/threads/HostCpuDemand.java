package io.reachbench.runtime.threads;

import io.reachbench.client.driver.DriverSettings;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.Topology;
import java.util.function.ToIntFunction;

/**
 * What is placed on one machine, so that a cluster's processes there choose different CPUs and leave none idle for
 * roles that are elsewhere.
 *
 * @param clientThreads of all the clients here
 * @param firstThread this process's first among them
 */
public record HostCpuDemand(int clientThreads, int firstThread, int switches, int servers) {
    /** A whole system and its client. */
    static HostCpuDemand of(Topology topology) {
        ToIntFunction<RoleKind.Cpu> count = cpu -> topology.kinds().stream()
                .mapToInt(kind -> kind.cpu() == cpu ? kind.count() : 0)
                .sum();
        return new HostCpuDemand(
                topology.settings().get(DriverSettings.THREADS),
                0,
                count.applyAsInt(RoleKind.Cpu.SWITCH),
                count.applyAsInt(RoleKind.Cpu.SERVER));
    }
}
