package io.reachbench.net.udp;

import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.unix.RawUnixChannelOption;
import io.reachbench.metrics.Metrics;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** The kernel's count of what it dropped at one socket, which is nearly always for want of buffer. It needs epoll. */
final class SocketDrops {
    private static final int SOL_SOCKET = 1;
    private static final int SO_MEMINFO = 55;
    private static final int DROPS_OFFSET = 8 * Integer.BYTES;
    private static final RawUnixChannelOption MEMORY_INFO =
            new RawUnixChannelOption("SO_MEMINFO", SOL_SOCKET, SO_MEMINFO, DROPS_OFFSET + Integer.BYTES);

    private final Channel channel;
    private Map<String, Long> latest = Map.of();

    SocketDrops(Channel channel) {
        this.channel = channel;
    }

    /** May be called from any thread. */
    synchronized Map<String, Long> read() {
        if (channel instanceof EpollDatagramChannel && channel.isOpen()) {
            try {
                ByteBuffer info = channel.config().getOption(MEMORY_INFO);
                int drops = info.clear().order(ByteOrder.nativeOrder()).getInt(DROPS_OFFSET);
                latest = Map.of(Metrics.SOCKET_DROPS.name(), Integer.toUnsignedLong(drops));
            } catch (ChannelException unsupportedOrClosed) {
                // The last reading stands.
            }
        }
        return latest;
    }
}
