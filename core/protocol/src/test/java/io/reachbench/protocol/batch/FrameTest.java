package io.reachbench.protocol.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.net.fragment.PartialMessages;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FrameTest {
    private static final long SENDER = 7;

    @Property(tries = 200, seed = "1")
    void aMessageSurvivesLossRepeatsAndReordering(@ForAll long seed) {
        Random random = new Random(seed);
        Bytes message = randomBytes(random, random.nextInt(20_000));
        PartialMessages partials = new PartialMessages();
        Bytes whole = null;
        for (int sends = 0; whole == null && sends < 50; sends++) {
            List<byte[]> datagrams = datagramsOf(message);
            datagrams.add(datagrams.get(0));
            Collections.shuffle(datagrams, random);
            for (byte[] datagram : datagrams) {
                whole = whole == null && random.nextBoolean() ? deliver(partials, datagram) : whole;
            }
        }
        assertThat(whole.toArray()).isEqualTo(message.toArray());
    }

    @Test
    void twoAnswersToOneRequestAreNeverMixed() {
        Random random = new Random(1);
        List<byte[]> first = datagramsOf(randomBytes(random, 2000));
        Bytes retried = randomBytes(random, 2000);
        List<byte[]> second = datagramsOf(retried);
        PartialMessages partials = new PartialMessages();

        assertThat(deliver(partials, first.get(0))).isNull();
        assertThat(deliver(partials, second.get(1))).isNull();
        assertThat(deliver(partials, second.get(0)).toArray()).isEqualTo(retried.toArray());
    }

    @Property(tries = 2000, seed = "2")
    void aDamagedRequestIsRefusedOrStaysWithinItsBytes(@ForAll long seed) {
        Random random = new Random(seed);
        Bytes list = new Bytes();
        for (int i = random.nextInt(1, 5); i > 0; i--) {
            Operations.append(
                    list, Op.PUT, RecordShape.BARE, Bytes.of("key" + i), randomBytes(random, random.nextInt(9)));
        }
        Operations operations = new Operations();
        assertThat(operations.open(list.array(), 0, list.length())).isTrue();

        byte[] datagram = datagramsOf(list).get(0);
        datagram[random.nextInt(Frame.HEADER_BYTES + list.length())] = (byte) random.nextInt();
        Bytes damaged =
                deliver(new PartialMessages(), Arrays.copyOf(datagram, datagram.length - random.nextInt(3) * 20));

        if (damaged != null && operations.open(damaged.toArray(), 0, damaged.length())) {
            for (int i = 0; i < operations.count(); i++, operations.advance()) {
                assertThat(operations.copyKey(new Bytes()).array()[0]).isNotZero();
                assertThat(operations.contentOffset() + operations.contentLength())
                        .isLessThanOrEqualTo(damaged.length());
            }
        }
    }

    @Property(tries = 500, seed = "3")
    void answersOpenOnlyWhenWholeAndAsManyAsAsked(@ForAll long seed) {
        Random random = new Random(seed);
        Bytes list = new Bytes();
        int count = random.nextInt(1, 6);
        for (int i = 0; i < count; i++) {
            Answers.append(list, RecordShape.BARE, new byte[20], 0, random.nextInt(20));
        }
        Answers answers = new Answers();

        assertThat(answers.open(list, count)).isTrue();
        assertThat(answers.isValidFor(Op.GET)).isTrue();
        assertThat(answers.isValidFor(Op.PUT)).isFalse();
        assertThat(answers.open(list, count + 1)).isFalse();
        list.resize(random.nextInt(list.length()));
        assertThat(answers.open(list, count)).isFalse();
    }

    private static Bytes deliver(PartialMessages partials, byte[] datagram) {
        Frame frame = new Frame();
        return frame.parse(datagram, datagram.length)
                ? partials.add(frame.laneKey(SENDER), frame.content(datagram))
                : null;
    }

    private static List<byte[]> datagramsOf(Bytes message) {
        List<byte[]> datagrams = new ArrayList<>();
        new Frame()
                .start(Frame.BATCH, 0, 3, 11, 5)
                .send(
                        message,
                        SENDER,
                        (to, data, at, length) -> datagrams.add(Arrays.copyOfRange(data, at, at + length)));
        return datagrams;
    }

    private static Bytes randomBytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return new Bytes().set(bytes);
    }
}
