package io.reachbench.p4.runtime;

import static io.reachbench.p4.runtime.Intrinsic.DEQ_QDEPTH;
import static io.reachbench.p4.runtime.Intrinsic.DEQ_TIMEDELTA;
import static io.reachbench.p4.runtime.Intrinsic.DROP_PORT;
import static io.reachbench.p4.runtime.Intrinsic.EGRESS_GLOBAL_TIMESTAMP;
import static io.reachbench.p4.runtime.Intrinsic.ENQ_QDEPTH;
import static io.reachbench.p4.runtime.Intrinsic.ENQ_TIMESTAMP;

/**
 * Works out how long a packet would wait at a port that sends at a fixed rate, and behind how many others. No packet is
 * held back or dropped. Those that will arrive during the wait are unknown, so both depths are the one on entry.
 */
final class PortQueues {
    private final long[] freeAt = new long[DROP_PORT + 1];
    private final long nanosPerPacket;

    PortQueues(long packetsPerSecond) {
        nanosPerPacket = 1_000_000_000 / packetsPerSecond;
    }

    /** Returns the wait, and sets the depths. */
    long enter(long[] memory, int port, long nanos) {
        long wait = Math.max(0, freeAt[port] - nanos);
        freeAt[port] = nanos + wait + nanosPerPacket;
        memory[ENQ_QDEPTH] = Math.min((wait + nanosPerPacket - 1) / nanosPerPacket, (1 << 19) - 1);
        memory[DEQ_QDEPTH] = memory[ENQ_QDEPTH];
        return wait;
    }

    /** Sets the times that egress sees, which are in microseconds. */
    static void stamp(long[] memory, long nanos, long wait) {
        memory[ENQ_TIMESTAMP] = (nanos / 1000) & 0xffffffffL;
        memory[DEQ_TIMEDELTA] = (wait / 1000) & 0xffffffffL;
        memory[EGRESS_GLOBAL_TIMESTAMP] = ((nanos + wait) / 1000) & 0xffffffffffffL;
    }
}
