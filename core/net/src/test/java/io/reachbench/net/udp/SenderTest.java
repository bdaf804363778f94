package io.reachbench.net.udp;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DatagramPacket;
import io.reachbench.net.Address;
import io.reachbench.net.Counters;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A loopback socket is always writable, so a full one is played by a channel that holds on to its writes. */
class SenderTest {
    private static final int LENGTH = 1024;

    private record Write(DatagramPacket packet, ChannelPromise promise) {}

    private final List<Write> held = new ArrayList<>();
    private final List<Integer> delivered = new ArrayList<>();
    private final Counters counters = new Counters();
    private int flushesAskedFor;
    private final Sender sender = new Sender(
            new EmbeddedChannel(new ChannelOutboundHandlerAdapter() {
                @Override
                public void write(ChannelHandlerContext context, Object packet, ChannelPromise promise) {
                    held.add(new Write((DatagramPacket) packet, promise));
                }
            }),
            TransportMode.OFFLOAD,
            new SocketAddresses(),
            counters,
            () -> flushesAskedFor++);

    @AfterEach
    void free() {
        sender.free();
    }

    @Test
    void aFullSocketQueuesUpToTheLimitThenDropsAndResumesInOrder() {
        int fits = Outbox.MAX_BYTES / LENGTH;
        send(0);
        sender.flush();
        for (int i = 1; i <= fits + 10; i++) {
            send(i);
            sender.flush();
        }
        assertThat(held).hasSize(1);
        assertThat(counters.read()).containsEntry("sendFailures", 10L).containsEntry("datagramsOut", 0L);

        drain();
        assertThat(flushesAskedFor).isEqualTo(1);
        sender.flush();
        drain();
        assertThat(delivered).isEqualTo(IntStream.rangeClosed(0, fits).boxed().toList());
        assertThat(counters.read()).containsEntry("datagramsOut", fits + 1L);
    }

    @Test
    void addressesStayRightWhenTheirTableOverflows() {
        SocketAddresses addresses = new SocketAddresses();
        for (int i = 0; i < 20_000; i++) {
            long address = Address.of(0x7f000001 + (i % 3 << 31), i % 7000);
            InetSocketAddress unpacked = addresses.unpack(address);
            assertThat(Address.of(unpacked)).isEqualTo(address);
            assertThat(SocketAddresses.pack(unpacked)).isEqualTo(address);
        }
    }

    private void send(int number) {
        sender.send(
                Address.LOOPBACK + 9, ByteBuffer.allocate(LENGTH).putInt(number).array(), 0, LENGTH);
    }

    private void drain() {
        for (Write write : held) {
            ByteBuf content = write.packet().content();
            for (int at = content.readerIndex(); at < content.writerIndex(); at += LENGTH) {
                delivered.add(content.getInt(at));
            }
            write.promise().trySuccess();
        }
        held.clear();
    }
}
