package io.reachbench.controller;

import static io.reachbench.controller.ControllerFixture.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.net.Transport;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.rack.Versions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CachedKeyIndexTest {
    private static final long START = Versions.startOf(1);

    /** Reads every page. */
    private static List<Blob> scan(CachedKeyIndex index, long covered, int limit) {
        List<Blob> found = new ArrayList<>();
        Blob from = Blob.EMPTY;
        do {
            Message.CachedKeys page = index.find(new Message.ReadCachedKeys(covered, from, Blob.EMPTY, limit));
            assertThat(page.keys()).hasSizeLessThanOrEqualTo(limit);
            assertThat(MessageCodec.encode(0, page).length).isLessThanOrEqualTo(Transport.MAX_DATAGRAM);
            found.addAll(page.keys());
            from = page.next();
        } while (from.length() > 0);
        return found;
    }

    @Property(seed = "1", tries = 50)
    void aScanFindsExactlyTheKeysThatMayBeNewerThanItsPage(@ForAll long seed) {
        Random random = new Random(seed);
        CachedKeyIndex index = new CachedKeyIndex(1, 4);
        Set<Blob> cached = new HashSet<>();
        Map<Blob, Long> leftAt = new HashMap<>();
        for (int step = 1; step <= 200; step++) {
            Blob key = key("key" + random.nextInt(12));
            if (cached.add(key)) {
                index.arrive(key);
            } else {
                // A slot that absorbed no write leaves with an old version.
                long version = START + random.nextInt(step);
                cached.remove(key);
                leftAt.merge(key, version, Math::max);
                index.depart(key, version);
            }
            long covered = index.forgotten() + random.nextInt(3);
            Set<Blob> expected = new TreeSet<>(cached);
            leftAt.keySet().stream().filter(left -> leftAt.get(left) > covered).forEach(expected::add);
            assertThat(scan(index, covered, random.nextInt(1, 5))).containsExactlyElementsOf(expected);
        }
    }

    @Test
    void onlyTheLatestDeparturesAreRemembered() {
        CachedKeyIndex index = new CachedKeyIndex(1, 2);
        for (int i = 1; i <= 5; i++) {
            index.arrive(key("key" + i));
            index.depart(key("key" + i), START + i);
        }
        assertThat(index.forgotten()).isEqualTo(START + 3);
        assertThat(scan(index, START, 9)).containsExactly(key("key4"), key("key5"));
    }

    @Test
    void aPageEndsWithItsRangeAndNamesTheNextKey() {
        CachedKeyIndex index = new CachedKeyIndex(1, 2);
        Stream.of("a", "b", "c", "d").forEach(name -> index.arrive(key(name)));
        assertThat(index.find(new Message.ReadCachedKeys(START, key("b"), key("c"), 9)))
                .isEqualTo(new Message.CachedKeys(List.of(key("b"), key("c")), key("d")));
    }

    @Test
    void longKeysAreSplitIntoPagesThatFitADatagram() {
        CachedKeyIndex index = new CachedKeyIndex(1, 2);
        for (int i = 0; i < 500; i++) {
            index.arrive(key("k".repeat(200) + i));
        }
        assertThat(scan(index, START, 1000)).hasSize(500);
    }
}
