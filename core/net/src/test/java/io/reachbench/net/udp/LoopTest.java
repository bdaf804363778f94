package io.reachbench.net.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.channel.ChannelOption;
import io.netty.channel.unix.IntegerUnixChannelOption;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.auth.Token;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TransportMode.class)
@Timeout(30)
class LoopTest {
    private final TransportMode mode;
    private Loop loop;
    private Endpoint a;
    private Endpoint b;

    LoopTest(TransportMode mode) {
        this.mode = mode;
    }

    @BeforeEach
    void open() {
        UdpOptions options = UdpOptions.from(Settings.empty()
                .with("transport", mode == TransportMode.NIO ? "nio" : "auto")
                .with("udp.offload", mode == TransportMode.OFFLOAD ? "on" : "off"));
        assumeTrue(options.mode() == mode, "this system offers only " + options.describe());
        loop = Loop.open(options);
        a = loop.bind(Address.LOOPBACK);
        b = loop.bind(Address.LOOPBACK);
    }

    @AfterEach
    void close() {
        if (loop != null) {
            loop.close();
        }
    }

    @Test
    void everyDatagramReachesItsDestinationIntactAndInOrderWithinItsSize() {
        List<Endpoint> targets = IntStream.range(0, 130)
                .mapToObj(i -> loop.bind(Address.LOOPBACK))
                .toList();
        List<Recorder> got = targets.stream().map(Recorder::serving).toList();
        List<List<byte[]>> sent = new ArrayList<>();
        targets.forEach(target -> sent.add(new ArrayList<>()));
        Random random = new Random(1);
        int[] sizes = {1, 40, 200, 201, 700, Transport.MAX_DATAGRAM};
        for (int i = 0; i < 5000; i++) {
            int target = random.nextInt(targets.size());
            byte[] data = new byte[sizes[random.nextInt(sizes.length)]];
            random.nextBytes(data);
            // The first byte is the format, and a control message's would be checked for a seal.
            data[0] &= 0x7f;
            sent.get(target).add(data);
            a.send(targets.get(target).address(), data, 0, data.length);
        }

        pollUntil(() -> got.stream().mapToInt(node -> node.datagrams.size()).sum() == 5000);

        for (int i = 0; i < targets.size(); i++) {
            sent.get(i).sort(Comparator.comparingInt(data -> data.length));
            got.get(i).datagrams.sort(Comparator.comparingInt(data -> data.length));
            assertThat(got.get(i).datagrams.toArray()).isEqualTo(sent.get(i).toArray());
            assertThat(got.get(i).senders).containsOnly(a.address());
        }
        assertThat(a.counters().read()).containsEntry("datagramsOut", 5000L).containsEntry("sendFailures", 0L);
    }

    @Test
    void trainsAtTheSizeAndCountLimitsArriveWhole() {
        Recorder got = Recorder.serving(b);
        for (int length : new int[] {4, 1023, 1024, Transport.MAX_DATAGRAM}) {
            got.datagrams.clear();
            sendNumbered(70, length);
            pollUntil(() -> got.datagrams.size() == 70);
            assertThat(got.datagrams).allMatch(data -> data.length == length);
            assertThat(numbers(got)).isSorted().doesNotHaveDuplicates();
        }
        assertThat(a.counters().read())
                .containsEntry("offloadFallbacks", 0L)
                .containsEntry("unsegmentedDatagrams", 0L)
                .containsEntry("batchesOut", mode == TransportMode.NIO ? 280L : 4L);
        assertThat(b.counters().read().get("batchesIn")).isBetween(4L, mode == TransportMode.NIO ? 280L : 20L);
    }

    @Test
    void aBurstIsLargeButBounded() {
        assumeTrue(b.receiveBufferBytes() >= 4 << 20, "needs net.core.rmem_max of 4 MB to queue the backlog");
        Recorder got = Recorder.serving(b);
        sendNumbered(6000, 8);
        pollUntil(() -> got.datagrams.size() == 6000);
        assertThat(got.longestBurst).isBetween(256, ReceiveBuffer.BURST_DATAGRAMS + 2048);
    }

    @Test
    void whatAFullBufferDropsIsCounted() throws IOException {
        assumeTrue(mode != TransportMode.NIO, "NIO cannot ask a socket for its drops");
        Recorder got = Recorder.serving(b);
        b.channel().config().setOption(ChannelOption.SO_RCVBUF, 4096);
        try (DatagramSocket plain = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 100; i++) {
                plain.send(new DatagramPacket(new byte[1000], 1000, Address.toSocketAddress(b.address())));
            }
        }
        pollUntil(() -> got.datagrams.size() + b.counters().read().get("socketDrops") == 100);
        assertThat(got.datagrams).hasSizeLessThan(50);
        assertThat(a.counters().read()).containsEntry("socketDrops", 0L);
    }

    @Test
    void oversizedDatagramsAreCountedAndDroppedBothWays() throws IOException {
        Recorder got = Recorder.serving(b);
        try (DatagramSocket plain = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            for (int length : new int[] {Transport.MAX_DATAGRAM + 1, 9000, 0, 5}) {
                plain.send(new DatagramPacket(new byte[length], length, Address.toSocketAddress(b.address())));
            }
        }
        a.send(b.address(), new byte[2000], 0, 2000);
        pollUntil(() -> got.datagrams.stream().anyMatch(data -> data.length == 5));
        assertThat(got.datagrams).extracting(data -> data.length).containsExactly(0, 5);
        assertThat(b.counters().read()).containsEntry("oversized", 2L);
        assertThat(a.counters().read()).containsEntry("oversized", 1L).containsEntry("datagramsOut", 0L);
    }

    @Test
    void aRefusedDestinationIsCountedAndCostsNeitherOtherDatagramsNorOffload() {
        Recorder got = Recorder.serving(b);
        for (int i = 0; i < 3; i++) {
            a.send(Address.LOOPBACK, new byte[10], 0, 10);
        }
        a.send(b.address(), new byte[0], 0, 0);
        sendNumbered(5, 10);
        pollUntil(() -> got.datagrams.size() == 5);
        assertThat(a.counters().read()).containsEntry("sendFailures", 4L).containsEntry("datagramsOut", 5L);
        assertThat(a.isSegmenting()).isEqualTo(mode == TransportMode.OFFLOAD);
    }

    @Test
    void trainsThatThePathRefusesAreSentAgainAsSingleDatagrams() {
        assumeTrue(mode == TransportMode.OFFLOAD, "only offload sends trains");
        // Linux will not segment for a socket that sends without checksums.
        a.channel().config().setOption(new IntegerUnixChannelOption("SO_NO_CHECK", 1, 11), 1);
        Recorder got = Recorder.serving(b);
        sendNumbered(100, 50);
        pollUntil(() -> got.datagrams.size() == 100);
        assertThat(numbers(got)).isSorted().doesNotHaveDuplicates();
        assertThat(a.counters().read())
                .containsEntry("offloadFallbacks", 1L)
                .containsEntry("unsegmentedDatagrams", 100L)
                .containsEntry("sendFailures", 0L);
        assertThat(a.isSegmenting()).isFalse();
    }

    @Test
    void aNodeIsTickedAtTheStartWhenWokenAndAtItsDeadlineWithoutSpinning() {
        Recorder node = Recorder.serving(a);
        loop.poll(0);
        loop.poll(0);
        assertThat(node.ticks).isEqualTo(1);

        long due = Clock.SYSTEM.nanos() + 30_000_000;
        node.onTick = () -> node.ticks == 2 ? due : Node.NEVER;
        a.wake();
        int polls = 0;
        for (; node.ticks < 3; polls++) {
            loop.poll(Long.MAX_VALUE);
        }
        assertThat(Clock.SYSTEM.nanos()).isGreaterThanOrEqualTo(due);
        assertThat(polls).isLessThan(6);
    }

    @Test
    void aNodeThatIsAlwaysReadyDoesNotShutOutTheOthers() {
        Recorder.serving(a).onTick = () -> {
            a.wake();
            return Long.MIN_VALUE;
        };
        Recorder got = Recorder.serving(b);
        sendNumbered(1, 4);
        pollUntil(() -> got.datagrams.size() == 1);
        assertThat(got.ticks).isEqualTo(2);
    }

    @Test
    void aFailedNodeSurfacesInPollAndItsRepliesStayUnsent() {
        RuntimeException failure = new RunFailedException("disk full");
        Recorder got = Recorder.serving(a);
        b.serve(new Node() {
            @Override
            public void receive(long from, byte[] datagram, int length) {
                b.send(from, datagram, 0, length);
                throw failure;
            }

            @Override
            public long tick() {
                return NEVER;
            }
        });
        sendNumbered(2, 4);
        assertThatThrownBy(() -> pollUntil(() -> false)).isSameAs(failure);

        a.send(a.address(), new byte[9], 0, 9);
        pollUntil(() -> !got.datagrams.isEmpty());
        assertThat(got.senders).containsExactly(a.address());
    }

    @Test
    void aPortInUseIsNamedAndIsFreeAgainAfterClose() {
        assertThatThrownBy(() -> loop.bind(a.address()))
                .isInstanceOf(RunFailedException.class)
                .hasMessageStartingWith("cannot bind UDP address " + Address.text(a.address()) + ": Address");
        a.close();
        loop.poll(0);
        assertThat(loop.bind(a.address()).address()).isEqualTo(a.address());
    }

    @Test
    void aNodeMayCloseItsOwnEndpointAndItsLastWordsAreSent() {
        Recorder got = Recorder.serving(a);
        Recorder closer = Recorder.serving(b);
        loop.poll(0);
        closer.onTick = () -> {
            b.send(a.address(), new byte[3], 0, 3);
            b.close();
            b.send(a.address(), new byte[4], 0, 4);
            return 0;
        };
        sendNumbered(1, 4);
        pollUntil(() -> !got.datagrams.isEmpty());
        assertThat(closer.ticks).isEqualTo(2);
        assertThat(b.counters().read()).containsEntry("datagramsOut", 1L).containsEntry("sendFailures", 1L);
    }

    @Test
    void theGrantedBufferIsReportedInTheUnitOfTheRequest() {
        try (Loop small = Loop.open(new UdpOptions(mode, false, 65_536, Token.NONE))) {
            assertThat(small.bind(Address.LOOPBACK).receiveBufferBytes()).isEqualTo(65_536);
        }
    }

    private void sendNumbered(int count, int length) {
        for (int i = 0; i < count; i++) {
            a.send(b.address(), ByteBuffer.allocate(length + 2).putInt(2, i).array(), 2, length);
        }
    }

    private static List<Integer> numbers(Recorder recorder) {
        return recorder.datagrams.stream()
                .map(data -> ByteBuffer.wrap(data).getInt())
                .toList();
    }

    private void pollUntil(BooleanSupplier done) {
        long giveUp = Clock.SYSTEM.nanos() + 10_000_000_000L;
        while (!done.getAsBoolean()) {
            assertThat(Clock.SYSTEM.nanos()).as("gave up waiting").isLessThan(giveUp);
            loop.poll(10_000_000);
        }
    }
}
