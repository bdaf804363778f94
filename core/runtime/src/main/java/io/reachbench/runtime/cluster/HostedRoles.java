package io.reachbench.runtime.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.runtime.threads.DeadClients;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.RoleThreads;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.DeclaredRole;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Some of a cluster's roles of one kind, as all that this process does. Each answers for its status. */
public final class HostedRoles implements AutoCloseable {
    private static final long REPLAY_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Host host;
    private final RoleThreads threads;
    private final Consumer<String> log;

    /** Present for the role that recovers writes. It is made anew each time, since the data directory may come later. */
    private final Optional<Supplier<DeadClients>> dead;

    private Map<String, Long> logged = Map.of();
    private long nextReplay = Clock.SYSTEM.nanos();
    private String lastReplayFailure = "";

    HostedRoles(
            Topology topology,
            AddressBook addresses,
            List<Site> sites,
            Host host,
            long fingerprint,
            Consumer<String> log) {
        this.host = host;
        this.log = log;
        String kind = sites.get(0).kind();
        DeclaredRole role = topology.roles().stream()
                .filter(each -> each.kind().name().equals(kind))
                .findFirst()
                .orElseThrow();
        threads = RoleThreads.prepare(topology, role, RuntimeKind.PROCESSES, host, log, log);
        threads.open(sites.stream().map(Site::index).toList());
        var unused = threads.start(addresses, StatusHandler.decorator(fingerprint));
        dead = topology.writesBack() && kind.equals(RoleKind.CONTROLLER)
                ? Optional.of(() -> DeadClients.ofCluster(topology.settings(), host, addresses))
                : Optional.empty();
    }

    /** Logs what has happened since the last call, and throws if a role has failed. */
    public void supervise() {
        host.supervise();
        if (dead.isPresent()) {
            replayIfNeeded(dead.get());
            logRecoveriesAndSnapshots();
        }
    }

    private void logRecoveriesAndSnapshots() {
        Map<String, Long> counters = threads.settledCounters();
        RecoveryStats latest = RecoveryStats.between(logged, counters);
        if (latest.get(Metrics.RECOVERIES) > 0) {
            log.accept(latest.describeRecoveries());
        }
        // A snapshot's traffic is counted as it goes, so a reading is kept only once one has ended.
        if (latest.get(Metrics.SNAPSHOTS) > 0 && latest.get(Metrics.SNAPSHOT_WRITE_BACKS) > 0) {
            log.accept(latest.describeSnapshots());
        }
        Map<String, Long> kept = new TreeMap<>(logged);
        counters.forEach((name, value) -> {
            if ((name.startsWith("snapshot") ? latest.get(Metrics.SNAPSHOTS) : latest.get(Metrics.RECOVERIES)) > 0) {
                kept.put(name, value);
            }
        });
        logged = kept;
    }

    /** Dead clients' files that this machine can read need no command to replay them. */
    private void replayIfNeeded(Supplier<DeadClients> clients) {
        if (Clock.SYSTEM.nanos() - nextReplay < 0 || !threads.awaitsClientRecords()) {
            return;
        }
        try {
            var unused = clients.get().replay(log);
        } catch (RunFailedException e) {
            host.supervise();
            String failure = String.valueOf(e.getMessage());
            if (!failure.equals(lastReplayFailure)) {
                log.accept(failure);
            }
            lastReplayFailure = failure;
        }
        nextReplay = Clock.SYSTEM.nanos() + REPLAY_INTERVAL_NANOS;
    }

    /** Stops the roles. Throws if it could not first make what they hold safe. */
    @Override
    public void close() {
        try (host) {
            threads.writeBack();
            if (dead.isPresent()) {
                supervise();
            }
        }
    }
}
