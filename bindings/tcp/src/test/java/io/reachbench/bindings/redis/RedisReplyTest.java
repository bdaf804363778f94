package io.reachbench.bindings.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.Unpooled;
import io.reachbench.api.Bytes;
import io.reachbench.bindings.tcp.ServerAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisReplyTest {
    @Property(seed = "1", tries = 200)
    void repliesAreReadWhereverTheStreamIsCut(
            @ForAll @Size(max = 6) List<@Size(max = 40) List<String>> arrays,
            @ForAll @IntRange(min = 1, max = 300) int piece) {
        StringBuilder stream = new StringBuilder();
        for (List<String> array : arrays) {
            stream.append("*").append(array.size()).append("\r\n");
            array.forEach(text -> stream.append("$")
                    .append(text.getBytes(UTF_8).length)
                    .append("\r\n")
                    .append(text)
                    .append("\r\n"));
        }
        byte[] bytes = stream.toString().getBytes(UTF_8);
        RedisReply reply = new RedisReply();
        List<List<String>> read = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += piece) {
            reply.append(Unpooled.wrappedBuffer(bytes, at, Math.min(piece, bytes.length - at)));
            while (reply.advance()) {
                read.add(IntStream.rangeClosed(1, reply.length(0))
                        .mapToObj(reply::string)
                        .toList());
            }
        }
        assertThat(read).isEqualTo(arrays);
    }

    @Property(seed = "2", tries = 2000)
    void anyOtherStreamIsRefusedInWords(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<String> pieces =
                List.of("*", "$", ":", "+", "-", "\r\n", "\r\n", "\r", "0", "1", "2", "-1", "999999999999999999", "x");
        String stream = Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
                .limit(12)
                .collect(Collectors.joining());
        Throwable thrown = catchThrowable(() -> {
            RedisReply reply = holding(stream);
            while (reply.advance()) {
                assertThat(reply.after(0)).isPositive();
            }
        });
        if (thrown != null) {
            assertThat(thrown)
                    .isExactlyInstanceOf(IllegalArgumentException.class)
                    .hasMessageStartingWith("a reply is");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"$67108865\r\n", "*2000000000\r\n"})
    void aHugeReplyIsRefusedAtItsHeader(String header) {
        assertThatThrownBy(() -> holding(header).advance()).hasMessage("a reply is larger than 64 MB");
    }

    @Test
    void aClustersSlotsAreRead() {
        RedisReply reply = holding(
                "*2 *4 :0 :99 *4 $1 a :1 $2 id *0 *2 $7 replica :9 *3 :100 :16383 *2 $-1 :2 ".replace(" ", "\r\n"));
        assertThat(reply.advance()).isTrue();
        RedisSlots slots = RedisSlots.read(reply, new ServerAddress("asked", 7));
        assertThat(slots.servers()).containsExactly(new ServerAddress("a", 1), new ServerAddress("asked", 2));
        assertThat(slots.owner(100).port()).isEqualTo(2);
    }

    /** The first is the check value of CRC-16/XMODEM. The others are what CLUSTER KEYSLOT gives. */
    @ParameterizedTest
    @CsvSource({"123456789, 12739", "a{123456789}b, 12739", "{123456789}{x}, 12739", "foo, 12182", "'', 0"})
    void aKeysSlotIsTheClusters(String key, int slot) {
        assertThat(RedisSlots.of(Bytes.of(key))).isEqualTo(slot);
    }

    private static RedisReply holding(String stream) {
        RedisReply reply = new RedisReply();
        reply.append(Unpooled.copiedBuffer(stream, UTF_8));
        return reply;
    }
}
