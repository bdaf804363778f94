package io.reachbench.net.sim;

import java.util.random.RandomGenerator;

/** Decides whether and when a simulated datagram arrives. */
public interface Network {
    /** How many copies of the next datagram arrive. */
    default int copies(RandomGenerator random) {
        return 1;
    }

    /** How long after {@code now} one copy arrives. It is called once for each, in the order of sending. */
    long delay(long from, long to, int length, long now, RandomGenerator random);

    /** Whether a node is ticked after every datagram. If not, those that arrive within {@link #wakeDelay} make a burst. */
    default boolean ticksAtOnce() {
        return true;
    }

    /** How long a node that is woken waits for its tick. */
    default long wakeDelay(RandomGenerator random) {
        return 0;
    }
}
