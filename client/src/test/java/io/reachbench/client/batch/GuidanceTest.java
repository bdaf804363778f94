package io.reachbench.client.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.request.ClientSize;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.protocol.batch.Answers;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.RecordShape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A client against three replicas that the test plays. Replica 0 leads term 5 at first. */
class GuidanceTest {
    private static final long TERM = 5;

    private record Sent(int replica, Frame frame) {}

    private final List<Sent> sent = new ArrayList<>();
    private final List<Status> outcomes = new ArrayList<>();
    private long now;
    private final BatchClient client = new BatchClient(
            Settings.empty(),
            new Routes.Replicated(List.of(100L, 101L, 102L), 1, true, Duration.ofMillis(250)),
            List.of("field0"),
            new ClientSize(1, 100, 0),
            new Environment(this::record, () -> now, new SplittableRandom(1), new Counters()));

    @BeforeEach
    void open() {
        client.tick();
        byte[] share = MessageCodec.encode(
                0, new Message.ServerState(0, PartitionLayout.hash(1).share(0)));
        reply(sent.remove(0), TERM, 0, new Bytes().set(share));
    }

    @Test
    void aReadEndsOnlyWhenAnotherReplicaIsNotAhead() {
        List<Sent> read = read();
        assertThat(read).extracting(each -> each.frame().kind()).containsExactly(Frame.BATCH, Frame.PROBE, Frame.PROBE);

        answer(read.get(0), TERM);
        reply(new Sent(0, read.get(1).frame()), TERM, 0, new Bytes());
        reply(read.get(1), TERM + 1, Frame.NO_LEADER, new Bytes());
        assertThat(outcomes).isEmpty();

        reply(read.get(2), TERM - 1, Frame.NO_LEADER, new Bytes());
        assertThat(outcomes).containsExactly(Status.NOT_FOUND);
    }

    @Test
    void aProbeServesNoLaterRead() {
        List<Sent> first = read();
        answer(first.get(0), TERM);
        reply(first.get(1), TERM, 0, new Bytes());

        answer(read().get(0), TERM);
        reply(first.get(2), TERM, 0, new Bytes());

        assertThat(outcomes).hasSize(1);
    }

    @Test
    void aProbeThatNamesANewLeaderSendsTheReadThere() {
        List<Sent> read = read();
        answer(read.get(0), TERM);
        sent.clear();
        reply(read.get(1), TERM + 1, 2, new Bytes());
        assertThat(outcomes).isEmpty();

        assertThat(sent.get(0).replica()).isEqualTo(2);
        answer(sent.get(0), TERM + 1);
        assertThat(outcomes).containsExactly(Status.NOT_FOUND);
    }

    @Test
    void aSlowLeaderIsOnlyProbedUntilTheTimeout() {
        read();
        sent.clear();
        now += TimeUnit.MILLISECONDS.toNanos(300);
        client.tick();

        assertThat(sent).extracting(each -> each.frame().kind()).containsExactly(Frame.PROBE, Frame.PROBE, Frame.PROBE);
    }

    private List<Sent> read() {
        sent.clear();
        Operation read = new Operation(ended -> outcomes.add(ended.status()));
        read.reset(Operation.Kind.READ, "usertable").key().set(Bytes.of("key"));
        client.submit(read);
        client.tick();
        return List.copyOf(sent);
    }

    private void answer(Sent read, long term) {
        Bytes answers = new Bytes();
        Answers.append(answers, RecordShape.ABSENT, new byte[0], 0, 0);
        reply(read, term, read.replica(), answers);
    }

    private void reply(Sent to, long term, int leader, Bytes message) {
        new Frame()
                .startReply(to.frame(), Frame.SERVED)
                .session(1)
                .guidance(term, leader)
                .send(message, 0, (address, data, at, length) -> client.receive(100 + to.replica(), data, length));
    }

    private void record(long to, byte[] data, int offset, int length) {
        Frame frame = new Frame();
        assertThat(frame.parse(Arrays.copyOfRange(data, offset, offset + length), length))
                .isTrue();
        sent.add(new Sent((int) to - 100, frame));
    }
}
