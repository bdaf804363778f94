package io.reachbench.harness.simulation.replay;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.simulation.DatagramQueue;
import io.reachbench.net.Address;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.topology.ClientRole;

/** Sends each burst over loopback, and times the server's event loop as it reads, serves and answers it. */
final class SocketFeed implements Feed {
    private static final long LOSS_NANOS = 1_000_000_000;

    private final Loop senderLoop;
    private final Loop serverLoop;
    private final Endpoint sender;
    private final Endpoint socket;
    private final long maxDatagrams;
    private long recordedSender;
    private int unread;

    SocketFeed(UdpOptions udp) {
        senderLoop = Loop.open(udp);
        serverLoop = Loop.open(udp);
        sender = senderLoop.bind(Address.LOOPBACK);
        socket = serverLoop.bind(Address.LOOPBACK);
        maxDatagrams = Math.max(1, socket.receiveBufferBytes() / ClientRole.BUFFER_BYTES_PER_DATAGRAM);
    }

    /** The recorded addresses are no real ones, so every reply goes to the sender's socket. */
    @Override
    public Transport transport() {
        return new Transport() {
            @Override
            public void send(long to, byte[] data, int offset, int length) {
                socket.send(sender.address(), data, offset, length);
            }

            @Override
            public void flush() {
                socket.flush();
            }

            @Override
            public void wake() {
                socket.wake();
            }
        };
    }

    @Override
    public void connect(Node server) {
        socket.serve(new Node() {
            @Override
            public void receive(long from, byte[] datagram, int length) {
                if (from == sender.address()) {
                    unread--;
                    server.receive(recordedSender, datagram, length);
                }
            }

            @Override
            public long tick() {
                return server.tick();
            }
        });
    }

    @Override
    public long serve(DatagramQueue burst) {
        recordedSender = burst.address();
        for (unread = 0; unread < maxDatagrams && !burst.isEmpty(); unread++) {
            burst.sendTo(socket.address(), sender);
        }
        senderLoop.poll(0);
        long start = System.nanoTime();
        serverLoop.poll(0);
        long end = System.nanoTime();
        for (long progressAt = end; unread > 0; ) {
            int before = unread;
            senderLoop.poll(0);
            serverLoop.poll(0);
            end = System.nanoTime();
            progressAt = unread < before ? end : progressAt;
            if (end - progressAt > LOSS_NANOS) {
                throw new RunFailedException(
                        "the kernel dropped " + unread
                                + " replayed datagrams on loopback. Raise socket.rcvbuf, or set sim.packet to replay without a socket");
            }
        }
        return end - start;
    }

    @Override
    public void close() {
        try (senderLoop) {
            serverLoop.close();
        }
    }
}
