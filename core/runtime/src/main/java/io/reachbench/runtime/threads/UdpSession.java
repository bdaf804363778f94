package io.reachbench.runtime.threads;

import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.client.rack.RecordFile;
import io.reachbench.client.rack.RecordFiles;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.client.request.ClientNode;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.net.Clock;
import io.reachbench.net.Environment;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.ClientRole;
import io.reachbench.runtime.topology.Topology;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A {@link ClientNode} on a socket, whose event loop is the client's own thread. */
public final class UdpSession implements Session {
    private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Duration stallLimit;
    private final ClientSocket socket;
    private final ClientNode client;
    private final @Nullable RecordFile file;
    private final int flushAt;
    private int unsent;

    /**
     * Returns once the client can send requests.
     *
     * @param files where its records go, or null if they need not outlast this process
     */
    public UdpSession(
            Topology topology, Host host, AddressBook addresses, @Nullable RecordFiles files, int cpu, int window) {
        ClientRole role = topology.client();
        stallLimit = ClientSettings.stallLimit(topology.settings());
        flushAt = role.flushAt(window);
        socket = new ClientSocket(host, cpu, role.peer(addresses));
        RecordFile created = null;
        try {
            created = files != null && role.keepsRecords() ? files.create() : null;
            Environment environment = Host.environment(socket.endpoint());
            RecordStore records = created != null
                    ? created
                    : new RecordStore.InMemory(environment.random().nextLong(), RecordFolder.NONE);
            client = role.start(addresses, role.size(window, socket.datagramBudget()), records, environment);
            socket.endpoint().serve(client);
            awaitReady();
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
            long limit = stallLimit.toNanos();
            while (client.recordsAtRisk() > 0) {
                String refusal = client.refusal();
                if (refusal != null && client.nanosWithoutProgress() > DeadClients.REFUSAL_LIMIT.toNanos()) {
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
    public void readSnapshot(SnapshotSink sink, BooleanSupplier stop) {
        SnapshotProgress progress = new SnapshotProgress(sink);
        client.readSnapshot(progress);
        socket.wake();
        long deadline = Clock.SYSTEM.nanos() + stallLimit.toNanos();
        while (!progress.over && !stop.getAsBoolean()) {
            if (progress.moved) {
                progress.moved = false;
                deadline = Clock.SYSTEM.nanos() + stallLimit.toNanos();
            } else if (Clock.SYSTEM.nanos() > deadline && client.nanosWithoutProgress() > stallLimit.toNanos()) {
                progress.failed("nothing came for " + stallLimit.toSeconds()
                        + " s: a role is down, or another snapshot is being saved");
            }
            poll(WAIT_NANOS);
        }
    }

    /** Passes a snapshot on, and notes how it is getting along. */
    private static final class SnapshotProgress implements SnapshotSink {
        private final SnapshotSink sink;
        boolean moved;
        boolean over;

        SnapshotProgress(SnapshotSink sink) {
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

    private void awaitReady() {
        long deadline = Clock.SYSTEM.nanos() + stallLimit.toNanos();
        while (client.notReadyReason() != null) {
            if (client.isRefused() || Clock.SYSTEM.nanos() > deadline) {
                throw new RunFailedException("cannot connect: " + client.notReadyReason());
            }
            poll(WAIT_NANOS);
        }
    }
}
