package io.reachbench.harness.speed;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.unix.SegmentedDatagramPacket;
import io.netty.util.ResourceLeakDetector;
import io.reachbench.protocol.rack.Packet;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The least that Netty can do with datagrams: two event loops that each send back what they get, in GSO trains. It uses
 * none of our code. A round trip is one operation.
 */
public final class BareEcho extends ChannelInboundHandlerAdapter {
    /** The mean of a put with a 128-byte value and its acknowledgement, for a key of 23 bytes. */
    private static final int DATAGRAM_BYTES = Packet.HEADER_BYTES + 23 + 128 / 2;

    private static final int TRAIN_DATAGRAMS = 64;
    private static final int TRAINS_IN_FLIGHT = 16;
    private static final int GRO_SLOT_BYTES = 65_536;

    private final AtomicLong received = new AtomicLong();
    private @Nullable ByteBuf train;
    private InetSocketAddress other = new InetSocketAddress(0);

    static boolean isSupported() {
        return Epoll.isAvailable() && EpollDatagramChannel.isSegmentedDatagramPacketSupported();
    }

    public static void main(String[] arguments) throws InterruptedException {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        BareEcho client = new BareEcho();
        Channel near = bind(client);
        InetSocketAddress far = (InetSocketAddress) bind(new BareEcho()).localAddress();
        for (int i = 0; i < TRAINS_IN_FLIGHT; i++) {
            ByteBuf first = near.alloc().directBuffer().writeZero(TRAIN_DATAGRAMS * DATAGRAM_BYTES);
            near.writeAndFlush(new SegmentedDatagramPacket(first, DATAGRAM_BYTES, far))
                    .sync();
        }
        MeasuredPeriod.fromArguments(arguments).report(client.received::getOpaque);
        Runtime.getRuntime().halt(0);
    }

    private static Channel bind(BareEcho handler) throws InterruptedException {
        return new Bootstrap()
                .group(new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory()))
                .channel(EpollDatagramChannel.class)
                .option(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .option(ChannelOption.SO_RCVBUF, 4 << 20)
                .option(ChannelOption.SO_SNDBUF, 4 << 20)
                .option(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(8 * GRO_SLOT_BYTES))
                .option(EpollChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE, GRO_SLOT_BYTES)
                .option(EpollChannelOption.UDP_GRO, true)
                .handler(handler)
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        DatagramPacket packet = (DatagramPacket) message;
        other = packet.sender();
        ByteBuf filling = train == null ? context.alloc().directBuffer(TRAIN_DATAGRAMS * DATAGRAM_BYTES) : train;
        train = filling.writeBytes(packet.content());
        packet.release();
        received.setOpaque(received.getPlain() + 1);
        if (filling.readableBytes() >= TRAIN_DATAGRAMS * DATAGRAM_BYTES) {
            writeTrain(context);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        writeTrain(context);
        context.flush();
    }

    private void writeTrain(ChannelHandlerContext context) {
        if (train != null) {
            var unused =
                    context.write(new SegmentedDatagramPacket(train, DATAGRAM_BYTES, other), context.voidPromise());
            train = null;
        }
    }
}
