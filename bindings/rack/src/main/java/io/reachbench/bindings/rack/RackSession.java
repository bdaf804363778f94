package io.reachbench.bindings.rack;

import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.client.udp.RackClient;
import io.reachbench.net.Clock;
import io.reachbench.net.Cluster;
import io.reachbench.net.SnapshotSink;
import io.reachbench.net.cluster.Addresses;
import io.reachbench.net.udp.Cpus;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A {@link RackClient} on a socket. The driver's thread is the event loop, so an operation crosses no thread here. */
final class RackSession implements Session {
    /** What the kernel charges a socket buffer for one full datagram. */
    static final int BUFFER_BYTES_PER_DATAGRAM = 2304;

    private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Rack rack;
    private final Host host;
    private final boolean pinned;
    private final Loop loop;
    private final Endpoint endpoint;
    private final RackClient client;
    private boolean woken;

    /** Returns once the controller has granted lanes. */
    RackSession(Rack rack, Host host, Cluster cluster, int cpu, int window) {
        this.rack = rack;
        this.host = host;
        pinned = host.udp().pin();
        if (pinned) {
            Cpus.pinThisThread(List.of(cpu));
        }
        loop = Loop.open(host.udp());
        try {
            endpoint = loop.bind(Addresses.facing(cluster.dataPlane()));
            // A scan asks every server at once, and would otherwise be slow at a small window.
            int lanes = Math.max(window, Math.min(rack.servers(), 64));
            int extraDatagrams = (int) (endpoint.receiveBufferBytes() / BUFFER_BYTES_PER_DATAGRAM / 2);
            client = new RackClient(
                    rack.settings(),
                    cluster,
                    rack.dataset().fieldNames(),
                    new RackClient.Sizing(lanes, extraDatagrams, rack.recordBytes()),
                    Host.environment(endpoint));
            endpoint.serve(client);
            awaitLease();
        } catch (RuntimeException e) {
            release();
            throw e;
        }
    }

    @Override
    public void submit(Operation operation) {
        client.submit(operation);
        if (!woken) {
            woken = true;
            endpoint.wake();
        }
    }

    @Override
    public void poll(long maxWaitNanos) {
        host.requireHealthy();
        woken = false;
        loop.poll(maxWaitNanos);
    }

    @Override
    public Map<String, Long> counters() {
        return endpoint.counters().read();
    }

    @Override
    public void close() {
        try {
            client.beginClosing();
            endpoint.wake();
            long limit = rack.stallLimit().toNanos();
            while (client.recordsAtRisk() > 0) {
                if (client.nanosWithoutProgress() > limit) {
                    throw new RunFailedException(client.recordsAtRisk() + " acknowledged writes are only in the switch,"
                            + " and no snapshot has covered them: the switch, the controller or a server is down");
                }
                poll(WAIT_NANOS);
            }
            client.leave();
        } finally {
            release();
        }
    }

    /** Reads a snapshot until it has ended or failed, or {@code stop} holds. */
    void readSnapshot(SnapshotSink sink, BooleanSupplier stop) {
        Watched watched = new Watched(sink);
        client.readSnapshot(watched);
        endpoint.wake();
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
        while (client.obstacle() != null) {
            if (client.isRefused() || Clock.SYSTEM.nanos() > deadline) {
                throw new RunFailedException("cannot connect: " + client.obstacle());
            }
            poll(WAIT_NANOS);
        }
    }

    private void release() {
        loop.close();
        if (pinned) {
            Cpus.pinThisThread(Cpus.allowed());
        }
    }
}
