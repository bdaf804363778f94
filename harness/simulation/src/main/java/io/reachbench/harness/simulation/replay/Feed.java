package io.reachbench.harness.simulation.replay;

import io.reachbench.harness.simulation.DatagramQueue;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;

/** Hands recorded bursts to a real server on the calling thread, and times its work on them. */
interface Feed extends AutoCloseable {
    /** What the server sends with. */
    Transport transport();

    /** Call it once, before any burst. */
    void connect(Node server);

    /** Has the server take some or all of the burst's datagrams, and returns the nanoseconds that it worked. */
    long serve(DatagramQueue burst);

    @Override
    default void close() {}
}
