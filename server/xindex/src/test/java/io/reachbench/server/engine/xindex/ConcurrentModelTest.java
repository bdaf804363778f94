package io.reachbench.server.engine.xindex;

import static io.reachbench.server.engine.xindex.KeyShape.bytes;
import static io.reachbench.server.engine.xindex.KeyShape.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reachbench.api.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Threads use one index while another restructures it almost without pause. */
@Timeout(120)
class ConcurrentModelTest {
    private static final int THREADS = 3;
    private static final int KEYS_EACH = 6000;
    private static final int MAX_ROUNDS = 30;

    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final MemoryLimit.Account memory = new MemoryLimit(1 << 28).open();

    @AfterEach
    void stop() {
        pool.shutdownNow();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"SEQUENTIAL,0", "CLUSTERED,0", "YCSB,0", "SEQUENTIAL,1", "CLUSTERED,2", "YCSB,3"})
    void agreesWithASortedMapThroughEveryKindOfRestructuring(KeyShape shape, int hashes) {
        XIndex index = new XIndex(memory, hashes, pool);
        List<Client> clients = IntStream.range(0, THREADS)
                .mapToObj(id -> new Client(index, shape, id, 100 * hashes + id))
                .toList();
        for (int round = 0; round < MAX_ROUNDS && !missing(index).isEmpty(); round++) {
            race(index, id -> clients.get(id).grow());
            assertHoldsAll(index, clients);
            race(index, id -> clients.get(id).shrink());
            assertHoldsAll(index, clients);
        }
        assertThat(missing(index)).as("restructurings that never happened").isEmpty();

        clients.forEach(client -> client.model.keySet().forEach(key -> assertTrue(index.delete(bytes(key)))));
        XIndexTest.tidy(index);
        assertThat(memory.bytes()).isZero();
        assertThat(index.root.groups()).hasSize(1);
    }

    private static List<String> missing(XIndex index) {
        return index.counts.read().entrySet().stream()
                .filter(count -> count.getValue() == 0 && !count.getKey().equals("engineWriterCompactions"))
                .map(Map.Entry::getKey)
                .toList();
    }

    @Test
    void aPutThatRacesWithDroppingItsTombstoneIsKept() {
        XIndex index = new XIndex(memory, 0, pool);
        race(index, id -> {
            Bytes value = new Bytes();
            Bytes key = bytes("key" + id);
            for (int step = 0; step < 100_000 || index.counts.droppedTombstones.sum() < 200; step++) {
                index.put(key, bytes("v" + step));
                assertTrue(index.get(key, value));
                assertEquals("v" + step, text(value));
                assertTrue(index.delete(key));
                if (id == 0 && step % 4 == 0) {
                    index.sweep();
                }
            }
        });
        XIndexTest.tidy(index);
        assertThat(memory.bytes()).isZero();
    }

    @Test
    void aKeyThatAllInsertAtOnceIsStoredOnceAndDeletedOnce() {
        XIndex index = new XIndex(memory, 0, pool);
        int keys = 30_000;
        AtomicInteger tickets = new AtomicInteger();
        race(index, id -> {
            for (int i = tickets.getAndIncrement(); i < keys * THREADS; i = tickets.getAndIncrement()) {
                index.put(bytes(KeyShape.YCSB.key(i / THREADS)), bytes("v"));
            }
        });
        assertThat(entries(index, Cell.LATEST)).hasSize(keys);
        AtomicInteger deleted = new AtomicInteger();
        race(index, id -> {
            for (int i = 0; i < keys; i++) {
                deleted.addAndGet(index.delete(bytes(KeyShape.YCSB.key(i))) ? 1 : 0);
            }
        });
        assertThat(deleted).hasValue(keys);
    }

    /** The writer goes through the keys in the scans' direction, so without a snapshot it would overtake them. */
    @Test
    void aSnapshotShowsAnotherThreadsWritesUpToOneInstant() {
        XIndex index = new XIndex(memory, 0, pool);
        AtomicBoolean writing = new AtomicBoolean(true);
        race(index, id -> {
            if (id == 0) {
                try {
                    for (int pass = 100; pass < 300; pass++) {
                        for (int i = 0; i < 5 * pass; i++) {
                            index.put(bytes(KeyShape.SEQUENTIAL.key(i)), bytes("" + pass));
                        }
                    }
                } finally {
                    writing.set(false);
                }
            }
            while (writing.get()) {
                long time = index.openSnapshot();
                List<Map.Entry<String, String>> seen = entries(index, time);
                for (int i = 1; i < seen.size(); i++) {
                    assertEquals(KeyShape.SEQUENTIAL.key(i), seen.get(i).getKey());
                    assertTrue(seen.get(i - 1).getValue().compareTo(seen.get(i).getValue()) >= 0);
                }
                assertTrue(seen.stream().map(Map.Entry::getValue).distinct().count() <= 2);
                assertEquals(seen, entries(index, time));
                index.closeSnapshot(time);
            }
        });
    }

    private void race(XIndex index, IntConsumer work) {
        CompletableFuture<?> all = CompletableFuture.allOf(IntStream.range(0, THREADS)
                .mapToObj(id -> CompletableFuture.runAsync(() -> work.accept(id), pool))
                .toArray(CompletableFuture<?>[]::new));
        while (!all.isDone() && !Thread.currentThread().isInterrupted()) {
            index.sweep();
            LockSupport.parkNanos(100_000);
        }
        assertThat(all).isDone();
        all.join();
    }

    private static void assertHoldsAll(XIndex index, List<Client> clients) {
        NavigableMap<String, String> all = new TreeMap<>();
        clients.forEach(client -> all.putAll(client.model));
        assertEquals(List.copyOf(all.entrySet()), entries(index, Cell.LATEST));
    }

    private static List<Map.Entry<String, String>> entries(XIndex index, long time) {
        List<Map.Entry<String, String>> seen = new ArrayList<>();
        index.scan(new Bytes(), time, (key, value) -> seen.add(Map.entry(text(key), text(value))));
        return seen;
    }

    /** Owns every third key, so the clients share all groups, and yet each knows what its own keys must hold. */
    private static final class Client {
        final NavigableMap<String, String> model = new TreeMap<>();
        private final XIndex index;
        private final int id;
        private final String[] keys = new String[KEYS_EACH];
        private final SplittableRandom random;
        private final Bytes value = new Bytes();
        private long snapshot = Cell.LATEST;
        private List<Map.Entry<String, String>> inSnapshot = List.of();

        Client(XIndex index, KeyShape shape, int id, int seed) {
            this.index = index;
            this.id = id;
            random = new SplittableRandom(seed);
            for (int i = 0; i < KEYS_EACH; i++) {
                keys[i] = shape.keyOrOutlier(i * THREADS + id);
            }
        }

        void grow() {
            for (int i = 0; i < KEYS_EACH; i++) {
                put(keys[i]);
                stepAtRandom(keys[random.nextInt(i + 1)]);
            }
            closeSnapshot();
        }

        void shrink() {
            for (int i = 0; i < KEYS_EACH; i++) {
                delete(keys[i]);
                stepAtRandom(keys[i + random.nextInt(KEYS_EACH - i)]);
            }
            closeSnapshot();
        }

        private void stepAtRandom(String key) {
            int choice = random.nextInt(1000);
            if (choice < 300) {
                put(key);
            } else if (choice < 450) {
                delete(key);
            } else if (choice < 950) {
                assertEquals(model.get(key), index.get(bytes(key), value) ? text(value) : null, key);
            } else if (choice < 999) {
                scan(key, 1 + random.nextInt(100));
            } else if (snapshot == Cell.LATEST) {
                snapshot = index.openSnapshot();
                inSnapshot = entries(index, snapshot);
                assertEquals(
                        List.copyOf(model.entrySet()),
                        inSnapshot.stream().filter(e -> owns(e.getValue())).toList());
            } else {
                closeSnapshot();
            }
        }

        private void closeSnapshot() {
            if (snapshot != Cell.LATEST) {
                assertEquals(inSnapshot, entries(index, snapshot));
                index.closeSnapshot(snapshot);
                snapshot = Cell.LATEST;
            }
        }

        private void put(String key) {
            String content = id + ":" + random.nextInt() + "x".repeat(random.nextInt(40));
            index.put(bytes(key), bytes(content));
            model.put(key, content);
        }

        private void delete(String key) {
            assertEquals(model.remove(key) != null, index.delete(bytes(key)), key);
        }

        private boolean owns(String content) {
            return content.charAt(0) == '0' + id;
        }

        private void scan(String from, int limit) {
            List<Map.Entry<String, String>> own = new ArrayList<>();
            String[] last = {""};
            index.scan(bytes(from), Cell.LATEST, (key, found) -> {
                assertTrue(text(key).compareTo(last[0]) > 0);
                last[0] = text(key);
                if (owns(text(found))) {
                    own.add(Map.entry(last[0], text(found)));
                }
                return own.size() < limit;
            });
            List<Map.Entry<String, String>> expected = new ArrayList<>();
            for (var entries = model.tailMap(from).entrySet().iterator();
                    entries.hasNext() && expected.size() < limit; ) {
                expected.add(entries.next());
            }
            assertEquals(expected, own);
        }
    }
}
