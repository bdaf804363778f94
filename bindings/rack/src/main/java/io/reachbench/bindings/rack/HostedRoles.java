package io.reachbench.bindings.rack;

import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.net.auth.Token;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.RecoveryStats;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.threads.NodeDecorator;
import io.reachbench.runtime.threads.ServerRoles;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The switch, the controller or some of the servers, as all that this process does. */
final class HostedRoles implements ClusterPlan.Hosted {
    private static final long REPLAY_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Rack rack;
    private final RackAddresses cluster;
    private final Host host;
    private final long fingerprint;
    private final Consumer<String> log;
    private @Nullable ControllerRole controller;
    private Map<String, Long> logged = Map.of();
    private long nextReplay = Clock.SYSTEM.nanos();
    private String lastReplayFailure = "";

    private HostedRoles(RackPlan plan, Token token, long fingerprint, Consumer<String> log) {
        rack = plan.rack();
        cluster = plan.cluster();
        host = new Host(UdpOptions.from(rack.settings()).with(token));
        this.fingerprint = fingerprint;
        this.log = log;
    }

    static HostedRoles start(RackPlan plan, List<Site> sites, Token token, long fingerprint, Consumer<String> log) {
        HostedRoles hosted = new HostedRoles(plan, token, fingerprint, log);
        try {
            switch (sites.get(0).kind()) {
                case Role.SERVER -> hosted.startServers(sites);
                case CountedRole.SWITCH -> hosted.startSwitch();
                default -> hosted.startController();
            }
            return hosted;
        } catch (RuntimeException e) {
            hosted.host.close();
            throw e;
        }
    }

    private void startServers(List<Site> sites) {
        new ServerRoles(rack.storage(), host, RackPlan.cores(rack), ServerRoles.addressesOf(sites))
                .start(rack.server(cluster), NodeDecorator.statusDesk(fingerprint));
    }

    private void startSwitch() {
        Program compiled = ProgramCheck.compile(rack);
        SwitchWarmup.perform(rack, compiled, host.udp());
        // The switch boots with one pipeline and is opened with another. Megabytes of registers are best made now.
        Queue<Pipeline> ready = new ArrayDeque<>(
                List.of(compiled.instantiate(new SplittableRandom()), compiled.instantiate(new SplittableRandom())));
        Program program = random -> ready.isEmpty() ? compiled.instantiate(random) : ready.remove();
        LoopThread loop = host.startLoop("switch", RackPlan.cores(rack).switchCpu());
        // Done in one turn of the loop, so that what arrives meanwhile waits in the socket and is not dropped.
        loop.run(() -> {
            NodeDecorator front = NodeDecorator.statusDesk(fingerprint);
            new SwitchRole(loop, cluster.dataPlane(), cluster.management()).start(cluster, program, front);
        });
    }

    private void startController() {
        controller = new ControllerRole(rack, host, true, cluster.controller());
        controller.start(cluster, NodeDecorator.statusDesk(fingerprint));
    }

    @Override
    public void supervise() {
        host.supervise();
        if (controller == null) {
            return;
        }
        replayIfNeeded(controller);
        Map<String, Long> counters = controller.counters();
        RecoveryStats latest = RecoveryStats.between(logged, counters);
        if (latest.recoveries() > 0) {
            log.accept(latest.describeRecoveries());
        }
        // A snapshot's traffic is counted as it goes, so a reading is kept only once one has ended.
        if (latest.snapshots() > 0 && latest.snapshotWriteBacks() > 0) {
            log.accept(latest.describeSnapshots());
        }
        Map<String, Long> kept = new TreeMap<>(logged);
        counters.forEach((name, value) -> {
            if ((name.startsWith("snapshot") ? latest.snapshots() : latest.recoveries()) > 0) {
                kept.put(name, value);
            }
        });
        logged = kept;
    }

    /** Dead clients' files that this machine can read need no command to replay them. */
    private void replayIfNeeded(ControllerRole role) {
        if (Clock.SYSTEM.nanos() - nextReplay < 0 || !role.awaitsAbsentClients()) {
            return;
        }
        try {
            var unused = new DeadClients(rack, host, cluster.controller(), rack.recordFiles(cluster.controller()))
                    .replay(log);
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

    @Override
    public void close() {
        try (host) {
            if (controller != null) {
                controller.writeBackAll();
                supervise();
            }
        }
    }
}
