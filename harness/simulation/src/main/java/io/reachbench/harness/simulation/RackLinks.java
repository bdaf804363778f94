package io.reachbench.harness.simulation;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.sim.Network;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.RoleKind;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * A link from each host to one switch. A server's link sends one frame at a time in each direction. The others have
 * no limit, since there are as many clients as the load needs.
 */
final class RackLinks implements Network {
    /** A packet's time in a switch chip. */
    static final long SWITCH_NANOS = 500;

    /** The UDP, IPv4 and Ethernet headers, and Ethernet's checksum, preamble and gap. */
    private static final int FRAME_BYTES = 66;

    private final class Direction {
        private final Counter busyNanos;
        private double freeAt;
        private double busy;

        Direction(Counter busyNanos) {
            this.busyNanos = busyNanos;
        }

        /** Returns when a frame that is ready at {@code time} has been sent. */
        long send(long time, int length) {
            double nanos = (length + FRAME_BYTES) * nanosPerByte;
            busy += nanos;
            busyNanos.add((long) busy - busyNanos.get());
            freeAt = Math.max(freeAt, (double) time) + nanos;
            return Math.round(freeAt);
        }
    }

    private record ServerLink(Direction in, Direction out, Counters counters) {}

    private final long linkNanos;
    private final double nanosPerByte;
    private final long switchAddress;
    private final LongObjectMap<ServerLink> servers = new LongObjectHashMap<>();

    RackLinks(AddressBook addresses, Duration link, double bitsPerSecond) {
        linkNanos = link.toNanos();
        nanosPerByte = 8e9 / bitsPerSecond;
        switchAddress = addresses.getOrDefault(RoleKind.SWITCH, Address.NONE);
        for (long server : addresses.servers()) {
            Counters counters = new Counters();
            servers.put(
                    server,
                    new ServerLink(
                            new Direction(counters.declare(Metrics.LINK_IN_NANOS)),
                            new Direction(counters.declare(Metrics.LINK_OUT_NANOS)),
                            counters));
        }
    }

    Counters countersOf(long server) {
        return servers.get(server).counters();
    }

    /** What one host sends to another crosses the switch too, without running its program. */
    @Override
    public long delay(long from, long to, int length, long now, RandomGenerator random) {
        long time = now;
        if (from != switchAddress) {
            ServerLink sender = servers.get(from);
            time = (sender == null ? time : sender.out().send(time, length)) + linkNanos;
        }
        if (to != switchAddress) {
            ServerLink receiver = servers.get(to);
            time += SWITCH_NANOS;
            time = (receiver == null ? time : receiver.in().send(time, length)) + linkNanos;
        }
        return time - now;
    }
}
