package io.reachbench.runtime.cluster;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a cluster has placed on this machine, so that its processes here choose different CPUs and leave none idle for
 * roles that are elsewhere. It travels in the settings, under a name that no user sets.
 *
 * @param clientThreads of all the clients here
 * @param firstThread this process's first among them
 */
public record HostCpuDemand(int clientThreads, int firstThread, int switches, int servers) {
    private static final Setting<HostCpuDemand> PROPERTY = Setting.of("(tenants)", "four numbers", "", "", text -> {
        int[] counts =
                Stream.of(text.split(" ", -1)).mapToInt(Integer::parseInt).toArray();
        if (counts.length != 4) {
            throw new IllegalArgumentException();
        }
        return new HostCpuDemand(counts[0], counts[1], counts[2], counts[3]);
    });

    /** Empty unless the roles are spread over hosts. */
    public static Optional<HostCpuDemand> in(Settings settings) {
        return settings.get(PROPERTY.optional());
    }

    public Settings addTo(Settings settings) {
        return settings.with(PROPERTY.name(), clientThreads + " " + firstThread + " " + switches + " " + servers);
    }
}
