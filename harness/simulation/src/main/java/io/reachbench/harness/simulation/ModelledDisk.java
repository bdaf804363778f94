package io.reachbench.harness.simulation;

import io.reachbench.api.Settings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.sim.Simulation;
import io.reachbench.server.ServerSettings;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One server's log syncs in virtual time. As with real syncers, the commits that come while they are busy share the next sync. */
final class ModelledDisk {
    private final Simulation simulation;
    private final @Nullable IntToDoubleFunction syncTimes;
    private final int syncers;
    private final boolean sharesSyncs;
    private final Counter syncs;
    private final Counter syncerNanos;

    /** The writes of each commit that no sync covers yet. The client's window bounds their number. */
    private final Queue<Integer> waiting = new ArrayDeque<>();

    private Runnable onEnd = () -> {};
    private int writes;
    private int syncing;
    private long lastEndsAt;

    // Tickets: made by the server, reached in virtual time, given to a sync, and durable.
    private long made;
    private long reached;
    private long taken;
    private long durable;

    ModelledDisk(Simulation simulation, Settings settings, Optional<IntToDoubleFunction> syncTimes, Counters counters) {
        this.simulation = simulation;
        this.syncTimes = syncTimes.orElse(null);
        syncers = syncers(settings);
        sharesSyncs = settings.get(ServerSettings.BATCH) > 1;
        syncs = counters.declare(Metrics.ENGINE_SYNCS);
        syncerNanos = counters.declare(Metrics.WAL_SYNCER_NANOS);
    }

    static int syncers(Settings settings) {
        return Math.max(1, settings.get(ServerSettings.WAL_SYNCERS));
    }

    void noteWrite() {
        writes++;
    }

    /** As {@code Engine.startCommit}. The sync can begin only at {@link #startNewCommits}. */
    long startCommit(Runnable wake) {
        if (syncTimes != null && writes > 0) {
            waiting.add(writes);
            made++;
            onEnd = wake;
        }
        writes = 0;
        return made;
    }

    boolean isCommitted(long ticket) {
        return ticket <= durable;
    }

    boolean hasNewCommits() {
        return reached < made;
    }

    /** Virtual time has reached the server's last commit. */
    void startNewCommits() {
        reached = made;
        startSyncs();
    }

    private void startSyncs() {
        while (syncTimes != null && syncing < syncers && taken < reached) {
            int covered = 0;
            do {
                covered += waiting.remove();
                taken++;
            } while (sharesSyncs && taken < reached);
            long nanos = Math.round(syncTimes.applyAsDouble(covered));
            long ticket = taken;
            syncing++;
            syncs.increment();
            syncerNanos.add(nanos);
            // Commits end in the order they started.
            lastEndsAt = Math.max(lastEndsAt, simulation.nanos() + nanos);
            simulation.after(lastEndsAt - simulation.nanos(), () -> {
                syncing--;
                durable = ticket;
                onEnd.run();
                startSyncs();
            });
        }
    }
}
