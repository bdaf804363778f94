package io.reachbench.bindings.rack;

import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.client.rack.RackClient;
import io.reachbench.client.rack.RecordFile;
import io.reachbench.client.rack.RecordFiles;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.net.Clock;
import io.reachbench.net.Environment;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.threads.ClientSocket;
import io.reachbench.runtime.threads.Host;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A {@link RackClient} on a socket. */
final class RackSession implements Session {
    private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** A window that left all at once would come back all at once, and the roles would take turns to idle. */
    private static final int FLUSHES_PER_WINDOW = 8;

    /** A part of the window is no use if it leaves the switch less than this to send to each server. */
    private static final int TRAIN_DATAGRAMS = 64;

    private final Rack rack;
    private final ClientSocket socket;
    private final RackClient client;
    private final @Nullable RecordFile file;
    private final int flushAt;
    private int unsent;

    /**
     * Returns once the controller has granted lanes.
     *
     * @param files where its preserved records go, or null if they need not outlast this process
     */
    RackSession(Rack rack, Host host, RackAddresses cluster, @Nullable RecordFiles files, int cpu, int window) {
        this.rack = rack;
        flushAt = Math.max(window / FLUSHES_PER_WINDOW, TRAIN_DATAGRAMS * rack.servers());
        socket = new ClientSocket(host, cpu, cluster.dataPlane());
        RecordFile created = null;
        try {
            created = files == null || rack.slotBytes() == 0 ? null : files.create();
            Environment environment = Host.environment(socket.endpoint());
            client = new RackClient(
                    rack.settings(),
                    cluster,
                    rack.dataset().fieldNames(),
                    new RackClient.Sizing(
                            rack.lanesFor(window),
                            socket.datagramBudget(),
                            rack.storage().recordBytes(),
                            rack.slotBytes()),
                    created == null
                            ? new RecordStore.InMemory(environment.random().nextLong(), RecordFolder.NONE)
                            : created,
                    environment);
            socket.endpoint().serve(client);
            awaitLease();
        } catch (RuntimeException e) {
            socket.close();
            if (created != null) {
                created.close(false);
            }
            throw e;
        }
        file = created;
    }

    @Override
    public void submit(Operation operation) {
        client.submit(operation);
        socket.wake();
        if (++unsent >= flushAt) {
            unsent = 0;
            socket.endpoint().tickAndFlush();
        }
    }

    @Override
    public void poll(long maxWaitNanos) {
        unsent = 0;
        socket.poll(maxWaitNanos);
    }

    @Override
    public Map<String, Long> counters() {
        return socket.endpoint().counters().read();
    }

    @Override
    public void close() {
        try {
            client.beginClosing();
            socket.wake();
            long limit = rack.stallLimit().toNanos();
            while (client.recordsAtRisk() > 0) {
                String refusal = client.refusal();
                if (refusal != null && client.nanosWithoutProgress() > Rack.REFUSAL_LIMIT.toNanos()) {
                    throw notWrittenBack(refusal);
                } else if (client.nanosWithoutProgress() > limit) {
                    throw notWrittenBack("the switch, the controller or a server is down");
                }
                poll(WAIT_NANOS);
            }
            client.leave();
        } finally {
            if (file != null) {
                file.close(client.recordsAtRisk() > 0);
            }
            socket.close();
        }
    }

    private RunFailedException notWrittenBack(String cause) {
        return new RunFailedException("up to " + client.recordsAtRisk()
                + " of this client's acknowledged writes have not reached the servers, because " + cause
                + (file == null
                        ? ". They end with this run, like all that its engine holds"
                        : ". They are kept in " + file.folder().path()
                                + ", and are stored at the next start or recovery"));
    }

    /** Reads a snapshot until it has ended or failed, or {@code stop} holds. */
    void readSnapshot(SnapshotSink sink, BooleanSupplier stop) {
        Watched watched = new Watched(sink);
        client.readSnapshot(watched);
        socket.wake();
        long deadline = Clock.SYSTEM.nanos() + rack.stallLimit().toNanos();
        while (!watched.over && !stop.getAsBoolean()) {
            if (watched.moved) {
                watched.moved = false;
                deadline = Clock.SYSTEM.nanos() + rack.stallLimit().toNanos();
            } else if (Clock.SYSTEM.nanos() > deadline
                    && client.nanosWithoutProgress() > rack.stallLimit().toNanos()) {
                watched.failed("nothing came for " + rack.stallLimit().toSeconds()
                        + " s: a role is down, or another snapshot is being saved");
            }
            poll(WAIT_NANOS);
        }
    }

    /** Passes a snapshot on, and notes how it is getting along. */
    private static final class Watched implements SnapshotSink {
        private final SnapshotSink sink;
        boolean moved;
        boolean over;

        Watched(SnapshotSink sink) {
            this.sink = sink;
        }

        @Override
        public void taken() {
            moved = true;
            sink.taken();
        }

        @Override
        public void record(String table, Row row) {
            moved = true;
            sink.record(table, row);
        }

        @Override
        public void ended() {
            over = true;
            sink.ended();
        }

        @Override
        public void failed(String cause) {
            over = true;
            sink.failed(cause);
        }
    }

    private void awaitLease() {
        long deadline = Clock.SYSTEM.nanos() + rack.stallLimit().toNanos();
        while (client.notReadyReason() != null) {
            if (client.isRefused() || Clock.SYSTEM.nanos() > deadline) {
                throw new RunFailedException("cannot connect: " + client.notReadyReason());
            }
            poll(WAIT_NANOS);
        }
    }
}
