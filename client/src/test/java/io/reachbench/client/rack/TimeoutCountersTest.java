package io.reachbench.client.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.request.Request;
import io.reachbench.net.Address;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message.Lease;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.protocol.rack.RecordShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeoutCountersTest {
    private static final long TIMEOUT_NANOS = 1_000_000;

    private final List<byte[]> sent = new ArrayList<>();
    private final Counters counters = new Counters();

    @ParameterizedTest(name = "{0} replies to three sends: {1} lost, {2} needless")
    @CsvSource({"1, 2, 0", "2, 1, 1", "3, 0, 2", "5, 0, 2"})
    void aTimeoutIsALossUnlessALateReplyComes(int replies, long lost, long needless) {
        Environment environment = new Environment(
                (to, data, offset, length) -> sent.add(Arrays.copyOfRange(data, offset, offset + length)),
                () -> 0,
                new SplittableRandom(1),
                counters);
        SwitchLanes lanes = new SwitchLanes(
                1,
                Address.LOOPBACK,
                Settings.empty().with("timeout", "1ms"),
                RackDesign.PLAIN,
                new PreservedRecords(new RecordStore.InMemory(1, RecordFolder.NONE), 128, 1),
                new BurstBudget(0, 0),
                environment);
        lanes.adopt(
                new Lease(
                        1,
                        1,
                        1,
                        0,
                        true,
                        0,
                        0,
                        128,
                        new Partitioning(Partitioning.Scheme.HASH, 1, Blob.of(new byte[0]))),
                0);
        lanes.submit(delete());
        for (int send = 0; send < 3; send++) {
            lanes.tick(send * TIMEOUT_NANOS, null);
        }
        assertThat(sent).hasSize(3);

        Packet request = new Packet();
        assertThat(request.parse(sent.get(0), sent.get(0).length)).isTrue();
        Packet reply = new Packet().startReply(request);
        for (int i = 0; i < replies; i++) {
            lanes.receive(reply.array(), reply.length());
        }
        assertThat(counters.read())
                .containsEntry("timeouts", 2L)
                .containsEntry("lostPackets", lost)
                .containsEntry("needlessTimeouts", needless);
    }

    private static Request delete() {
        Request request = new Request() {
            @Override
            public void answered(boolean hit, int recordShape, byte[] content, int offset, int length) {}

            @Override
            public void failed(Status status, String cause) {
                throw new AssertionError(cause);
            }
        };
        request.key().set(Bytes.of("key"));
        request.setOp(Op.PUT, RecordShape.ABSENT);
        return request;
    }
}
