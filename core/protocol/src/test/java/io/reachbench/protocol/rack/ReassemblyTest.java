package io.reachbench.protocol.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.net.Transport;
import io.reachbench.net.fragment.Fragment;
import io.reachbench.net.fragment.Reassembly;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ReassemblyTest {
    private final Fragments fragments = new Fragments();
    private final Reassembly reassembly = new Reassembly();

    @Property(seed = "1", tries = 100)
    void joinsPiecesInAnyOrderWithRepeats(@ForAll @IntRange(min = 1300, max = 1 << 20) int size, @ForAll long seed) {
        Random random = new Random(seed);
        byte[] body = randomBytes(random, size);
        List<byte[]> pieces = split(body);
        byte[] last = pieces.remove(random.nextInt(pieces.size()));
        pieces.addAll(List.copyOf(pieces));
        Collections.shuffle(pieces, random);

        assertThat(pieces).noneMatch(this::completes);
        assertThat(completes(last)).isTrue();
        assertThat(reassembly.message().toArray()).isEqualTo(body);
    }

    @Test
    void neverMixesTwoBodiesOfOneSize() {
        Random random = new Random(2);
        List<byte[]> first = split(randomBytes(random, 2000));
        byte[] body = randomBytes(random, 2000);
        List<byte[]> second = split(body);

        assertThat(completes(first.get(0))).isFalse();
        assertThat(completes(second.get(1))).isFalse();
        assertThat(completes(second.get(0))).isTrue();
        assertThat(reassembly.message().toArray()).isEqualTo(body);
    }

    @Test
    void retriesGetThroughABufferThatDropsEveryBurstsTail() {
        byte[] body = randomBytes(new Random(3), 100_000);
        int sends = 0;
        boolean whole = false;
        while (!whole && sends++ < 100) {
            List<byte[]> burst = split(body);
            whole = burst.subList(0, burst.size() / 2).stream().anyMatch(this::completes);
        }
        assertThat(sends).isLessThanOrEqualTo(4);
    }

    @Test
    void damagedPiecesNeverGiveAWrongBody() {
        Random random = new Random(4);
        byte[] body = randomBytes(random, 3000);
        List<byte[]> pieces = split(body);
        int completions = 0;
        for (int i = 0; i < 100_000; i++) {
            byte[] piece = pieces.get(random.nextInt(pieces.size())).clone();
            if (random.nextInt(4) == 0) {
                piece[random.nextInt(Packet.HEADER_BYTES + 40)] ^= (byte) (1 << random.nextInt(8));
            }
            if (completes(piece)) {
                completions++;
                assertThat(Arrays.equals(reassembly.message().toArray(), body))
                        .as("case %d", i)
                        .isTrue();
            }
        }
        assertThat(completions).isPositive();
    }

    private List<byte[]> split(byte[] body) {
        List<byte[]> pieces = new ArrayList<>();
        Packet packet = new Packet().start(Op.UPDATE, 128).key(Bytes.of("key"));
        fragments.send(
                packet,
                body,
                0,
                body.length,
                1,
                (to, data, offset, length) -> pieces.add(Arrays.copyOfRange(data, offset, offset + length)));
        assertThat(pieces).allMatch(piece -> piece.length <= Transport.MAX_DATAGRAM - 128);
        return pieces;
    }

    private boolean completes(byte[] datagram) {
        Packet packet = new Packet();
        Fragment fragment = packet.parse(datagram, datagram.length) ? fragments.parse(packet) : null;
        return fragment != null && reassembly.add(fragment);
    }

    private static byte[] randomBytes(Random random, int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }
}
