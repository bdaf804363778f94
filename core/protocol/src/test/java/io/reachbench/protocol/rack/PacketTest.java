package io.reachbench.protocol.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.net.Transport;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PacketTest {
    @Property(seed = "1")
    void whatIsBuiltIsParsed(
            @ForAll @Size(max = 128) byte[] value,
            @ForAll @Size(max = 250) byte[] key,
            @ForAll @Size(max = 1000) byte[] body,
            @ForAll long id) {
        Packet built = new Packet()
                .start(Op.UPDATE, 128)
                .id(id)
                .inline(value, 0, value.length)
                .key(new Bytes().set(key))
                .body(body, 0, body.length);

        Packet parsed = new Packet();
        byte[] wire = built.array().clone();
        assertThat(parsed.parse(wire, built.length())).isTrue();
        assertThat(parsed.id()).isEqualTo(id);
        assertThat(parsed.copyKey(new Bytes()).toArray()).isEqualTo(key);
        assertThat(slice(wire, Packet.HEADER_BYTES, parsed.valueLength())).isEqualTo(value);
        assertThat(slice(wire, parsed.bodyOffset(), parsed.bodyLength())).isEqualTo(body);
        assertThat(parsed.parse(wire, built.length() - 1)).isFalse();
    }

    @Test
    void keysOfNearlyOneLengthGivePacketsOfOneSize() {
        int longer = new Packet()
                .start(Op.GET, 128)
                .key(Bytes.of("user6284781860667377211"))
                .length();
        int shorter = new Packet()
                .start(Op.GET, 128)
                .key(Bytes.of("user62847818606673772"))
                .length();
        assertThat(shorter).isEqualTo(longer);
    }

    @Test
    void aDamagedPacketIsRefusedOrStaysWithinItsDatagram() {
        Random random = new Random(1);
        Packet valid = new Packet().start(Op.PUT, 128).inline(new byte[9], 0, 9).key(Bytes.of("key"));
        Packet parsed = new Packet();
        int accepted = 0;
        for (int i = 0; i < 200_000; i++) {
            byte[] wire = valid.array().clone();
            for (int flips = 1 + random.nextInt(4); flips > 0; flips--) {
                wire[random.nextInt(Packet.HEADER_BYTES)] = (byte) random.nextInt();
            }
            int length = random.nextBoolean() ? valid.length() : random.nextInt(Transport.MAX_DATAGRAM + 1);
            if (parsed.parse(wire, length)) {
                accepted++;
                assertThat(parsed.bodyOffset() + parsed.bodyLength() <= length
                                && Packet.HEADER_BYTES + parsed.valueLength() <= parsed.bodyOffset())
                        .as("case %d", i)
                        .isTrue();
            }
        }
        assertThat(accepted).isBetween(1000, 199_000);
    }

    private static byte[] slice(byte[] array, int offset, int length) {
        return Arrays.copyOfRange(array, offset, offset + length);
    }
}
