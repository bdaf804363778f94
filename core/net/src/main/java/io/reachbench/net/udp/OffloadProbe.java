package io.reachbench.net.udp;

import io.netty.channel.ChannelException;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import io.reachbench.net.Node;
import io.reachbench.net.auth.Token;

/**
 * Checks that GSO and GRO work by sending a train of datagrams to itself, because some sandboxes accept the offload
 * options and then drop or merge the datagrams.
 */
final class OffloadProbe implements Node {
    private static final int DATAGRAMS = 3;
    private static final int BYTES = 100;
    private static final int MAX_POLLS = 10;
    private static final long POLL_NANOS = 20_000_000;

    /** Found out once, on first use. */
    static final boolean WORKS = EpollDatagramChannel.isSegmentedDatagramPacketSupported() && trainArrives();

    private int intact;

    private OffloadProbe() {}

    private static boolean trainArrives() {
        try (Loop loop = Loop.open(new UdpOptions(TransportMode.OFFLOAD, false, 1 << 16, Token.NONE))) {
            Endpoint endpoint = loop.bind(Address.LOOPBACK);
            OffloadProbe probe = new OffloadProbe();
            endpoint.serve(probe);
            for (int i = 0; i < DATAGRAMS; i++) {
                endpoint.send(endpoint.address(), new byte[BYTES], 0, BYTES);
            }
            for (int i = 0; i < MAX_POLLS && probe.intact < DATAGRAMS; i++) {
                loop.poll(POLL_NANOS);
            }
            return probe.intact == DATAGRAMS && endpoint.isSegmenting();
        } catch (RunFailedException | ChannelException refused) {
            return false;
        }
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (length == BYTES) {
            intact++;
        }
    }

    @Override
    public long tick() {
        return NEVER;
    }
}
