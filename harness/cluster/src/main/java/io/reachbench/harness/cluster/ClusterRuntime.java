package io.reachbench.harness.cluster;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.clients.WorkSplit;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.RemoteHost;
import java.time.Duration;
import java.util.List;

/** What the runtimes whose roles are other processes have in common. */
public sealed interface ClusterRuntime extends TrialRuntime permits ProcessRuntime, AttachedRuntime {
    /** A host for each client process. Empty if this process is the client. */
    static List<RemoteHost> clientHosts(Settings settings) {
        return new HostPlacement(settings).at(HostPlacement.CLIENTS);
    }

    @Override
    default List<Setting<?>> settings() {
        return ClusterSettings.ALL;
    }

    @Override
    default Settings adapt(Settings given) {
        return WorkSplit.fit(given, clientHosts(given).size());
    }

    @Override
    default boolean hasLocalRoles() {
        return false;
    }

    @Override
    default boolean hasLocalClients(Settings settings) {
        return clientHosts(settings).isEmpty();
    }

    @Override
    default Settings withLocalClients(Settings settings) {
        return settings.with("place." + HostPlacement.CLIENTS, "");
    }

    /** Longer than on threads, since no earlier run need have warmed the roles' code. */
    @Override
    default Duration defaultWarmup() {
        return Duration.ofSeconds(10);
    }

    @Override
    default Duration timeToStartAndStop() {
        return Duration.ofSeconds(8);
    }
}
