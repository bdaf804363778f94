package io.reachbench.server.engine.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scan's cost is counted as the delete markers that RocksDB says it stepped over. */
@Timeout(120)
class DeleteMarkersTest {
    private static final int REMOVED = 20_000;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void scansAloneGetRidOfTheMarkers(String wal) throws InterruptedException {
        try (EngineProvider.Factory factory = configure(Settings.empty().with("wal", wal));
                Engine engine = factory.open(directory)) {
            fill(engine);
            engine.sync();
            removeAllButTheLast(engine);

            assertThat(markersInAScan(engine)).isEqualTo(REMOVED);
            scanUntilThereAreNone(engine);
        }
    }

    @Test
    void soTheyDoAfterARestartAndForGood() throws InterruptedException {
        try (EngineProvider.Factory factory = configure(Settings.empty())) {
            try (Engine engine = factory.open(directory)) {
                fill(engine);
                removeAllButTheLast(engine);
            }
            try (Engine engine = factory.open(directory);
                    Engine handle = engine.share().orElseThrow()) {
                while (engine.counters().get("engineCompactions") == 0) {
                    handle.scan(new Bytes(), (key, value) -> true);
                    Thread.sleep(5);
                }
                scanUntilThereAreNone(engine);
            }
            try (Engine engine = factory.open(directory)) {
                assertThat(markersInAScan(engine)).isZero();
            }
        }
    }

    @Test
    void aSnapshotKeepsItsEntriesAndTheMarkersGoAfterIt() throws InterruptedException {
        try (EngineProvider.Factory factory = configure(Settings.empty());
                Engine engine = factory.open(directory)) {
            fill(engine);
            try (Engine.Snapshot snapshot = engine.snapshot()) {
                removeAllButTheLast(engine);
                while (engine.counters().get("engineCompactions") == 0) {
                    assertThat(markersInAScan(engine)).isEqualTo(REMOVED);
                    Thread.sleep(5);
                }
                int[] seen = {0};
                snapshot.scan(new Bytes(), (key, value) -> ++seen[0] > 0);
                assertThat(seen[0]).isEqualTo(REMOVED + 1);
            }
            scanUntilThereAreNone(engine);
        }
    }

    @Test
    void scansThatMeetFewerMarkersThanEntriesStartNothing() {
        try (EngineProvider.Factory factory = configure(Settings.empty());
                Engine engine = factory.open(directory)) {
            fill(engine);
            for (int i = 0; i < REMOVED; i += 3) {
                engine.remove(key(i));
            }
            while (engine.counters().get("engineSkippedDeletes") < 4 * DeleteMarkers.STEP) {
                engine.scan(new Bytes(), (key, value) -> true);
            }
            assertThat(engine.counters()).containsEntry("engineFlushes", 0L);
        }
    }

    @Test
    void aUserWhoTurnedCompactionsOffGetsNone() {
        try (EngineProvider.Factory factory =
                        configure(Settings.empty().with("rocksdb.disable_auto_compactions", "true"));
                Engine engine = factory.open(directory)) {
            fill(engine);
            removeAllButTheLast(engine);
            for (int i = 0; i < 30; i++) {
                assertThat(markersInAScan(engine)).isEqualTo(REMOVED);
            }
            assertThat(engine.counters()).containsEntry("engineFlushes", 0L);
        }
    }

    @Test
    void closingDuringTheCompactionLosesNothing() {
        try (EngineProvider.Factory factory = configure(Settings.empty().with("wal", "off"))) {
            for (int restart = 0; restart < 3; restart++) {
                try (Engine engine = factory.open(directory)) {
                    fill(engine);
                    removeAllButTheLast(engine);
                    for (long met = 0; met < DeleteMarkers.STEP; met += REMOVED) {
                        markersInAScan(engine);
                    }
                }
                try (Engine engine = factory.open(directory)) {
                    markersInAScan(engine);
                }
            }
        }
    }

    private static void scanUntilThereAreNone(Engine engine) throws InterruptedException {
        while (markersInAScan(engine) > 0) {
            Thread.sleep(5);
        }
    }

    /** Scans for one entry, which must be the last. */
    private static long markersInAScan(Engine engine) {
        long before = engine.counters().getOrDefault("engineSkippedDeletes", 0L);
        List<String> found = new ArrayList<>();
        engine.scan(key(0), (key, value) -> !found.add(key.toString()));
        assertThat(found).containsExactly(key(REMOVED).toString());
        return engine.counters().getOrDefault("engineSkippedDeletes", 0L) - before;
    }

    private static void fill(Engine engine) {
        for (int i = 0; i <= REMOVED; i++) {
            engine.put(key(i), Bytes.of("value"));
        }
        engine.commit();
    }

    private static void removeAllButTheLast(Engine engine) {
        for (int i = 0; i < REMOVED; i++) {
            assertThat(engine.remove(key(i))).isTrue();
        }
        engine.commit();
    }

    private static EngineProvider.Factory configure(Settings settings) {
        return new RocksDbProvider().configure(settings, 1);
    }

    private static Bytes key(int number) {
        return Bytes.of("user" + (1_000_000 + number));
    }
}
