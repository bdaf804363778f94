package io.reachbench.server.engine.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PendingPutsTest {
    private static final String REMOVED = "removed";

    @Property(tries = 200, seed = "1")
    void theLastWriteOfEachKeyIsHandedOverLast(@ForAll long seed) {
        Random random = new Random(seed);
        PendingPuts pending = new PendingPuts();
        // Long common beginnings, keys that begin others, and zero bytes, so that the sort cannot tell many apart.
        String prefix = "p".repeat(random.nextInt(3) * 5);
        for (int round = 0; round < 2; round++) {
            Map<String, String> expected = new HashMap<>();
            for (int put = random.nextInt(PendingPuts.MAX_PUTS); put > 0; put--) {
                String key = prefix
                        + random.ints(random.nextInt(9), 0, 2)
                                .mapToObj(bit -> bit == 0 ? "\0" : "a")
                                .collect(Collectors.joining());
                boolean removes = random.nextInt(4) == 0;
                assertThat(removes ? pending.addRemoval(Bytes.of(key)) : pending.add(Bytes.of(key), Bytes.of("" + put)))
                        .isTrue();
                expected.put(key, removes ? REMOVED : "" + put);
            }

            Map<String, String> stored = new HashMap<>();
            drain(pending, stored::put);

            assertThat(stored).isEqualTo(expected);
            assertThat(pending.isEmpty()).isTrue();
        }
    }

    @Test
    void ordinaryKeysComeInOrderAndOnceEach() {
        PendingPuts pending = new PendingPuts();
        Stream.of("user3", "user1", "user3", "user20").forEach(key -> pending.add(Bytes.of(key), new Bytes()));

        List<String> keys = new ArrayList<>();
        drain(pending, (key, value) -> keys.add(key));

        assertThat(keys).containsExactly("user1", "user20", "user3");
    }

    private static void drain(PendingPuts pending, BiConsumer<String, String> to) {
        pending.drainTo(new PendingPuts.Sink() {
            @Override
            public void put(byte[] bytes, int key, int value, int end) {
                to.accept(new String(bytes, key, value - key, UTF_8), new String(bytes, value, end - value, UTF_8));
            }

            @Override
            public void remove(byte[] bytes, int key, int end) {
                to.accept(new String(bytes, key, end - key, UTF_8), REMOVED);
            }
        });
    }
}
