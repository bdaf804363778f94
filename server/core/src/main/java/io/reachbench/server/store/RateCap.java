package io.reachbench.server.store;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.protocol.rack.Packet;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Emulates a server of fixed capacity: a queue whose head is served at most once per 1/rate seconds. Service times are
 * kept on an ideal timeline, so a late wake-up loses no capacity, and an idle server saves none.
 */
public final class RateCap {
    /** Serves one datagram. */
    public interface Service {
        /** Returns the number of operations served, which is 0 for any fragment but a message's last. */
        int serve(long from, byte[] datagram, int length);
    }

    /** One request from every lane there can be. */
    private static final int MAX_QUEUED = Packet.MAX_LANES;

    private static final class Arrival {
        final Bytes datagram = new Bytes();
        long from;
        long nanos;
    }

    private final Queue<Arrival> queue = new ArrayDeque<>();
    private final Queue<Arrival> spare = new ArrayDeque<>();
    private final byte[] received = new byte[Transport.MAX_DATAGRAM];
    private final double nanosPerOperation;
    private final Service service;
    private final Clock clock;

    /** Null if there is no cap, and so no queue. */
    private final @Nullable Counter overflows;

    private double freeAt;

    /** @param perSecond 0 for no cap: each datagram is then served as it arrives */
    public RateCap(long perSecond, Service service, Environment environment) {
        this.service = service;
        nanosPerOperation = 1e9 / (double) perSecond;
        clock = environment.clock();
        overflows = perSecond == 0 ? null : environment.counters().declare(Metrics.QUEUE_OVERFLOWS);
    }

    public void receive(long from, byte[] datagram, int length) {
        if (overflows == null) {
            service.serve(from, datagram, length);
        } else if (queue.size() == MAX_QUEUED) {
            overflows.increment();
        } else {
            Arrival arrival = spare.isEmpty() ? new Arrival() : spare.remove();
            arrival.datagram.set(datagram, 0, length);
            arrival.from = from;
            arrival.nanos = clock.nanos();
            queue.add(arrival);
        }
    }

    /** Serves the queued datagrams that are due, and returns when the next one is. */
    public long serveDue() {
        long now = queue.isEmpty() ? 0 : clock.nanos();
        while (!queue.isEmpty() && freeAt <= (double) now) {
            Arrival arrival = queue.remove();
            int length = arrival.datagram.length();
            System.arraycopy(arrival.datagram.array(), 0, received, 0, length);
            int operations = service.serve(arrival.from, received, length);
            if (operations > 0) {
                freeAt = Math.max(freeAt, (double) arrival.nanos) + operations * nanosPerOperation;
            }
            spare.add(arrival);
        }
        return queue.isEmpty() ? Node.NEVER : (long) Math.ceil(freeAt);
    }
}
