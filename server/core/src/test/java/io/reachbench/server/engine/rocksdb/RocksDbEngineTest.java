package io.reachbench.server.engine.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.server.engine.EngineContract;
import io.reachbench.server.engine.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RocksDbEngineTest extends EngineContract {
    @Override
    protected Settings settings() {
        return Settings.empty().with("rocksdb.write_buffer_size", "256K");
    }

    @Test
    void aBurstThatReadsItsOwnWritesCostsOneBatchAndOneSync() {
        Engine engine;
        try (EngineProvider.Factory factory = configure(settings().with("wal", "sync"))) {
            engine = factory.open(directory);
            for (int i = 0; i < 100; i++) {
                engine.put(Bytes.of("hot"), Bytes.of("v" + i));
                engine.get(Bytes.of("hot"), new Bytes());
            }
            engine.commit();
            engine.commit();
            engine.close();
        }
        assertThat(engine.counters())
                .containsEntry("enginePuts", 100L)
                .containsEntry("engineGets", 100L)
                .containsEntry("engineBatches", 1L)
                .containsEntry("engineSyncs", 1L);
    }

    @Test
    void aBatchThatAScanWroteEarlyIsStillSyncedByTheCommit() {
        try (EngineProvider.Factory factory = configure(settings().with("wal", "sync"));
                Engine engine = factory.open(directory)) {
            engine.put(Bytes.of("key"), Bytes.of("value"));
            engine.scan(new Bytes(), (key, value) -> true);
            assertThat(engine.counters()).containsEntry("engineSyncs", 0L);
            engine.commit();
            assertThat(engine.counters()).containsEntry("engineSyncs", 1L);
        }
    }

    @Test
    void writeStallsAreCounted() {
        Settings slowed = settings()
                .with("rocksdb.level0_file_num_compaction_trigger", "1")
                .with("rocksdb.level0_slowdown_writes_trigger", "1");
        try (EngineProvider.Factory factory = configure(slowed);
                Engine engine = factory.open(directory)) {
            for (int i = 0; i < 20; i++) {
                engine.put(Bytes.of("key"), new Bytes().set(new byte[300_000]));
                engine.commit();
            }
            assertThat(engine.counters().get("engineStalls")).isPositive();
            assertThat(engine.counters().get("engineStallNanos")).isPositive();
        }
    }

    @Test
    void theLogsTimeAndTheFilesAreCounted() {
        try (EngineProvider.Factory factory = configure(settings());
                Engine engine = factory.open(directory)) {
            long empty = engine.counters().get("engineDiskBytes");
            engine.put(Bytes.of("key"), new Bytes().set(new byte[10_000]));
            engine.commit();
            assertThat(engine.counters().get("engineWalNanos"))
                    .isPositive()
                    .isLessThan(engine.counters().get("engineNanos"));
            assertThat(engine.counters().get("engineDiskBytes")).isGreaterThan(empty + 10_000);
        }
    }

    @Test
    @Timeout(30)
    void flushesAndCompactionsAreCountedApart() throws InterruptedException {
        Settings eager = settings().with("wal", "off").with("rocksdb.level0_file_num_compaction_trigger", "1");
        try (EngineProvider.Factory factory = configure(eager);
                Engine engine = factory.open(directory)) {
            // Without a log, each sync flushes. The first file may just be moved down, but the second must be merged.
            for (int i = 0; i < 2; i++) {
                engine.put(Bytes.of("key"), Bytes.of("v" + i));
                engine.sync();
            }
            while (engine.counters().get("engineCompactions") == 0) {
                Thread.sleep(5);
            }
            assertThat(engine.counters()).containsEntry("engineFlushes", 2L).containsEntry("engineCompactions", 1L);
        }
    }

    @Test
    void raisedLevel0TriggersLeaveTheFilesThere() {
        Settings lazy = settings()
                .with("wal", "off")
                .with("rocksdb.level0_file_num_compaction_trigger", "100")
                .with("rocksdb.level0_slowdown_writes_trigger", "100")
                .with("rocksdb.level0_stop_writes_trigger", "1000");
        try (EngineProvider.Factory factory = configure(lazy);
                Engine engine = factory.open(directory)) {
            for (int i = 0; i < 40; i++) {
                engine.put(Bytes.of("key"), Bytes.of("v" + i));
                engine.sync();
            }
            assertThat(engine.counters())
                    .containsEntry("engineLevel0Files", 40L)
                    .containsEntry("engineStalls", 0L);
        }
    }

    @Test
    void useAfterCloseIsAnExceptionAndNotACrash() {
        try (EngineProvider.Factory factory = configure(settings())) {
            Engine engine = factory.open(directory);
            Engine.Snapshot forgotten = engine.snapshot();
            engine.close();
            engine.close();
            assertThatThrownBy(() -> engine.get(Bytes.of("key"), new Bytes())).hasMessageContaining("closed");
            assertThatThrownBy(() -> forgotten.scan(new Bytes(), (key, value) -> true))
                    .hasMessageContaining("closed");
        }
    }

    @Test
    void aDamagedDatabaseIsNamed() throws IOException {
        Files.writeString(directory.resolve("CURRENT"), "nonsense");
        try (EngineProvider.Factory factory = configure(settings())) {
            assertThatThrownBy(() -> factory.open(directory))
                    .isInstanceOf(RunFailedException.class)
                    .hasMessageStartingWith("cannot open RocksDB in " + directory);
        }
    }

    @Test
    void anUnknownEngineIsRefusedWithTheKnownOnes() {
        assertThatThrownBy(() -> Engines.named(Settings.empty().with("engine", "leveldb")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("engine=leveldb", "rocksdb");
    }

    @Tag("slow")
    @Test
    void aKilledProcessKeepsWhatWasPromisedAndLeavesNoLibraryBehind() throws Exception {
        Path temp = Files.createDirectory(directory.resolve("temp"));
        Path abandoned = Files.createDirectory(temp.resolve("reachbench-rocksdb-1"));
        Files.createFile(abandoned.resolve("librocksdbjni-linux64.so"));
        Files.setLastModifiedTime(abandoned, FileTime.fromMillis(1000));
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + temp,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Victim.class.getName(),
                        directory.toString())
                .start();
        try {
            assertThat(child.inputReader().readLine()).isEqualTo("written");
        } finally {
            child.destroyForcibly().waitFor();
        }

        assertThat(temp).isEmptyDirectory();
        try (EngineProvider.Factory factory = configure(settings())) {
            for (String name : new String[] {"on", "sync", "off", "buffered"}) {
                try (Engine engine = factory.open(directory.resolve(name))) {
                    assertThat(engine.get(Bytes.of("synced"), new Bytes())).isTrue();
                    assertThat(engine.get(Bytes.of("committed"), new Bytes())).isEqualTo(!name.equals("off"));
                    assertThat(engine.get(Bytes.of("pending"), new Bytes())).isFalse();
                }
            }
        }
    }

    static final class Victim {
        public static void main(String[] args) throws IOException {
            for (String wal : new String[] {"on", "sync", "off"}) {
                write(Settings.empty().with("wal", wal), Path.of(args[0], wal));
            }
            write(Settings.empty().with("rocksdb.manual_wal_flush", "true"), Path.of(args[0], "buffered"));
            System.out.println("written");
            System.in.read();
        }

        private static void write(Settings settings, Path directory) {
            Engine engine = configure(settings).open(directory);
            engine.put(Bytes.of("synced"), Bytes.of("1"));
            engine.sync();
            engine.put(Bytes.of("committed"), Bytes.of("2"));
            engine.commit();
            engine.put(Bytes.of("pending"), Bytes.of("3"));
        }
    }
}
