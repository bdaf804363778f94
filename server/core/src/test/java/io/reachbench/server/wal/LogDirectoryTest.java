package io.reachbench.server.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.server.engine.Engines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogDirectoryTest {
    private static final Bytes KEY = Bytes.of("key");

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(strings = {"on", "sync", "external"})
    void closedDataIsWholeWhereverItsLogWas(String mode) {
        use("data", Settings.empty(), engine -> engine.put(Bytes.of("earlier"), KEY));
        use("data", logsIn("logs", mode), engine -> {
            assertThat(engine.get(Bytes.of("earlier"), new Bytes())).isTrue();
            engine.put(KEY, KEY);
            assertThat(root.resolve("logs")).isDirectoryContaining("glob:**/server-000-wal-*");
        });
        assertThat(root.resolve("logs")).isEmptyDirectory();
        assertWhole("data", Settings.empty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "external"})
    void aLogThatMovedIsMissedUntilItIsNamed(String mode) throws IOException {
        crash(mode);
        Files.move(root.resolve("logs"), root.resolve("moved"));
        assertRefused("data", logsIn("logs", mode), "it is missing");
        assertRefused("data", Settings.empty(), "it is missing");
        assertWhole("data", logsIn("moved", "on"));
        assertThat(root.resolve("moved")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "external"})
    void anEmptiedLogIsRefusedUntilItsNoteIsDeleted(String mode) throws IOException {
        crash(mode);
        try (Stream<Path> files = Files.walk(root.resolve("logs"))) {
            files.filter(Files::isRegularFile).forEach(LogDirectoryTest::delete);
        }
        assertRefused("data", Settings.empty(), "missing");
        Files.delete(root.resolve("data/server-000/engine/" + mode.replace("sync", "rocksdb") + "-log.properties"));
        use(
                "data",
                Settings.empty(),
                engine -> assertThat(engine.get(KEY, new Bytes())).isFalse());
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "external"})
    void aCopyNeitherReplaysNorErasesTheOriginalsLog(String mode) {
        crash(mode);
        copy("data", "copy");
        assertRefused("copy", logsIn("logs", mode), "it belongs to");
        DataDirectory.erase(root.resolve("copy"));
        assertWhole("data", Settings.empty().with("wal", "off"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "external"})
    void erasingMovedDataRemovesItsLog(String mode) throws IOException {
        crash(mode);
        Files.move(root.resolve("data"), root.resolve("moved"));
        DataDirectory.erase(root.resolve("moved"));
        assertThat(root.resolve("logs")).isEmptyDirectory();
    }

    @Test
    void theLogAloneIsForcedAndReusesItsFiles() {
        Settings alone = logsIn("logs", "external").with("engine", "null").with("wal.size", "256KB");
        use("data", alone, engine -> {
            for (int i = 0; i < 200; i++) {
                engine.put(KEY, new Bytes().set(new byte[5600]));
                engine.commit();
            }
            assertThat(engine.counters()).containsEntry("engineSyncs", 200L).containsEntry("walBytes", 200 * 8192L);
            assertThat(root.resolve("logs").toFile().listFiles()[0].list()).hasSizeLessThanOrEqualTo(16);
        });
        assertThat(root.resolve("logs")).isEmptyDirectory();
    }

    @Test
    void anEngineThatKeepsNothingLeavesAnothersLogAlone() {
        crash("external");
        assertRefused("data", logsIn("logs", "external").with("engine", "null"), "another engine's log");
        assertWhole("data", Settings.empty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "external"})
    void aBatchOfOneMeansASyncForEachCommitEvenInFlight(String mode) {
        use("data", logsIn("logs", mode).with("server.batch", "1"), engine -> {
            for (int i = 0; i < 50; i++) {
                engine.put(KEY, KEY);
                engine.startCommit(() -> {});
            }
            engine.commit();
            assertThat(engine.counters()).containsEntry("engineSyncs", 50L);
        });
    }

    @Test
    void settingsThatCannotWorkAreRefused() throws IOException {
        Files.createFile(root.resolve("file"));
        assertRefused("data", logsIn("file/logs", "on"), "file is not a directory");
        assertRefused("data", logsIn("logs", "external").with("wal.syncers", "0"), "at least one syncer");
        assertThat(root.resolve("data")).doesNotExist();
    }

    private Settings logsIn(String name, String mode) {
        return Settings.empty()
                .with("wal", mode)
                .with("wal.dir", root.resolve(name).toString());
    }

    private void use(String name, Settings settings, Consumer<Engine> action) {
        try (EngineProvider.Factory factory = Engines.named(settings).configure(settings, 1);
                DataDirectory data = DataDirectory.open(root.resolve(name), List.of(0), Map.of(), Map::of);
                Engine engine = factory.open(data.enginePath(0))) {
            action.accept(engine);
        }
    }

    /** Leaves the files as they were right after a commit. */
    private void crash(String mode) {
        use("data", logsIn("logs", mode).with("wal.size", "256KB"), engine -> {
            engine.put(KEY, KEY);
            engine.commit();
            copy("data", "data-image");
            copy("logs", "logs-image");
        });
        for (String name : List.of("data", "logs")) {
            try (Stream<Path> tree = Files.walk(root.resolve(name))) {
                tree.sorted(Comparator.reverseOrder()).forEach(LogDirectoryTest::delete);
                Files.move(root.resolve(name + "-image"), root.resolve(name));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void assertWhole(String name, Settings settings) {
        use(name, settings, engine -> assertThat(engine.get(KEY, new Bytes())).isTrue());
    }

    private void assertRefused(String name, Settings settings, String reason) {
        assertThatThrownBy(() -> use(name, settings, engine -> {}))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
    }

    private void copy(String from, String to) {
        try (Stream<Path> tree = Files.walk(root.resolve(from))) {
            for (Path file : tree.toList()) {
                Files.copy(file, root.resolve(to).resolve(root.resolve(from).relativize(file)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void delete(Path file) {
        assertThat(file.toFile().delete()).isTrue();
    }
}
