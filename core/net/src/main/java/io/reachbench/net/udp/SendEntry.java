package io.reachbench.net.udp;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.unix.SegmentedDatagramPacket;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a sendmmsg call: a datagram, or a train (datagrams of one size that GSO sends as one packet). Netty's
 * packets and promises are made for a single use. These read their fields from here and never complete, so that they
 * serve again and sending makes no garbage.
 */
final class SendEntry {
    private static final InetSocketAddress NOWHERE = new InetSocketAddress(0);

    private final Channel channel;
    private final ByteBuf view;
    private final DatagramPacket single;
    private final DatagramPacket train;
    private final ChannelPromise promise;

    // What was last written.
    InetSocketAddress destination = NOWHERE;
    int offset;
    int datagramBytes;
    int datagrams;

    SendEntry(Channel channel, ByteBuf unreleasableMemory, Sender sender) {
        this.channel = channel;
        view = unreleasableMemory.duplicate();
        single = new DatagramPacket(view, NOWHERE) {
            @Override
            public InetSocketAddress recipient() {
                return destination;
            }
        };
        train = new SegmentedDatagramPacket(view, 1, NOWHERE) {
            @Override
            public InetSocketAddress recipient() {
                return destination;
            }

            @Override
            public int segmentSize() {
                return datagramBytes;
            }
        };
        promise = new DefaultChannelPromise(channel) {
            @Override
            public boolean trySuccess(@Nullable Void result) {
                sender.sent(SendEntry.this);
                return true;
            }

            @Override
            public boolean tryFailure(Throwable cause) {
                sender.refused(SendEntry.this);
                return true;
            }
        };
    }

    /** Queues datagrams that lie end to end in the memory. This entry is taken until the sender is told how that ended. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the promise, which reports to the sender.
    void write(InetSocketAddress destination, int offset, int datagramBytes, int datagrams) {
        this.destination = destination;
        this.offset = offset;
        this.datagramBytes = datagramBytes;
        this.datagrams = datagrams;
        view.setIndex(offset, offset + datagramBytes * datagrams);
        channel.write(datagrams == 1 ? single : train, promise);
    }
}
