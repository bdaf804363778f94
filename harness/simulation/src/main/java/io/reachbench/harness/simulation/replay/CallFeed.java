package io.reachbench.harness.simulation.replay;

import io.reachbench.harness.simulation.DatagramQueue;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls the server with each datagram and drops its replies, so that {@code sim.packet} stands for the socket. */
final class CallFeed implements Feed {
    private final byte[] datagram = new byte[Transport.MAX_DATAGRAM];
    private @Nullable Node server;

    @Override
    public Transport transport() {
        return (to, data, offset, length) -> {};
    }

    @Override
    public void connect(Node node) {
        server = node;
    }

    @Override
    public long serve(DatagramQueue burst) {
        Node node = Objects.requireNonNull(server);
        long start = System.nanoTime();
        while (!burst.isEmpty()) {
            burst.deliverTo(node, datagram);
        }
        node.tick();
        return System.nanoTime() - start;
    }
}
