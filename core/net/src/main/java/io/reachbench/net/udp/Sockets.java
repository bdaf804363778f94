package io.reachbench.net.udp;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import java.util.function.IntConsumer;

/** Opens and tunes Netty's datagram channels. */
final class Sockets {
    /** Every buffer lives as long as its loop or endpoint, so there is nothing to pool and no leak to sample for. */
    static final ByteBufAllocator ALLOCATOR = new UnpooledByteBufAllocator(true, true);

    private static final int SEND_BUFFER_BYTES = 4 << 20;
    private static final int SMALLEST_BUFFER_BYTES = 4 << 10;

    private Sockets() {}

    /** Call it on the loop's thread, where Netty registers and binds before it returns. */
    static DatagramChannel bind(EventLoop eventLoop, UdpOptions options, ReceiveBuffer receiveBuffer, long address) {
        DatagramChannel channel;
        try {
            channel = options.mode() == TransportMode.NIO
                    ? new NioDatagramChannel(SocketProtocolFamily.INET)
                    : new EpollDatagramChannel(SocketProtocolFamily.INET);
        } catch (ChannelException e) {
            throw cannotBind(address, e);
        }
        try {
            require(eventLoop.register(channel));
            tune(channel, options, receiveBuffer);
            require(channel.bind(Address.toSocketAddress(address)));
            return channel;
        } catch (ChannelException e) {
            channel.unsafe().closeForcibly();
            throw cannotBind(address, e);
        }
    }

    private static void tune(DatagramChannel channel, UdpOptions options, ReceiveBuffer receiveBuffer) {
        channel.config().setAllocator(ALLOCATOR).setRecvByteBufAllocator(receiveBuffer.newReads());
        askForBuffer(channel.config()::setReceiveBufferSize, options.receiveBufferBytes());
        askForBuffer(channel.config()::setSendBufferSize, SEND_BUFFER_BYTES);
        if (channel instanceof EpollDatagramChannel epoll) {
            epoll.config().setMaxDatagramPayloadSize(receiveBuffer.slotBytes());
            if (options.offload()) {
                epoll.config().setUdpGro(true);
            }
        }
    }

    /** Linux trims a request that is too large. The BSDs refuse it. */
    private static void askForBuffer(IntConsumer option, int wantedBytes) {
        for (int bytes = wantedBytes; ; bytes /= 2) {
            try {
                option.accept(bytes);
                return;
            } catch (ChannelException e) {
                if (bytes <= SMALLEST_BUFFER_BYTES) {
                    throw e;
                }
            }
        }
    }

    /** In the unit of the request. Linux reports twice that, which the JDK undoes and Netty's epoll does not. */
    static long grantedReceiveBytes(DatagramChannel channel) {
        int reported = channel.config().getReceiveBufferSize();
        return channel instanceof EpollDatagramChannel ? reported / 2 : reported;
    }

    static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null
                ? reason(cause)
                : String.valueOf(failure.getMessage()).replaceFirst("^\\w+\\(\\.*\\) failed[^:]*: ", "");
    }

    private static void require(ChannelFuture step) {
        if (!step.isSuccess()) {
            throw new ChannelException(step.cause());
        }
    }

    private static RunFailedException cannotBind(long address, ChannelException e) {
        return new RunFailedException("cannot bind UDP address " + Address.text(address) + ": " + reason(e), e);
    }
}
