package io.reachbench.server.engine.xindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.server.engine.EngineContract;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XIndexEngineTest extends EngineContract {
    @Override
    protected Settings settings() {
        return Settings.empty().with("engine", "xindex");
    }

    @Override
    protected Optional<Settings> smallLimit() {
        return Optional.of(settings().with("xindex.limit", "2MB"));
    }

    @ParameterizedTest
    @CsvSource({"on,old", "off,new"})
    void aScanSeesLaterWritesOnlyWithoutSnapshots(String snapshots, String expected) {
        try (EngineProvider.Factory factory = configure(settings().with("xindex.snapshots", snapshots));
                Engine engine = factory.open(directory);
                Engine other = engine.share().orElseThrow()) {
            engine.put(bytes("a"), bytes("first"));
            engine.put(bytes("b"), bytes("old"));
            List<String> seen = new ArrayList<>();
            try (Engine.Snapshot snapshot = engine.snapshot()) {
                engine.scan(new Bytes(), (key, value) -> {
                    other.put(bytes("b"), bytes("new"));
                    return seen.add(text(value));
                });
                snapshot.scan(bytes("b"), (key, value) -> seen.add(text(value)));
            }
            assertThat(seen).containsExactly("first", expected, "old");
            assertThat(engine.counters()).containsEntry("enginePuts", 4L).containsEntry("engineScans", 2L);
        }
    }

    @Test
    @Timeout(30)
    void manyEnginesShareTheBackgroundThreadsWhichEndWithTheFactory() throws InterruptedException {
        try (EngineProvider.Factory factory =
                new XIndexProvider().configure(settings().with("xindex.threads", "2"), 128)) {
            List<Engine> engines = IntStream.range(0, 128)
                    .mapToObj(i -> factory.open(directory))
                    .toList();
            assertThat(backgroundThreads()).containsExactlyInAnyOrder("xindex:0", "xindex:1");
            engines.forEach(engine -> engine.put(bytes("key"), bytes("value")));
            for (Engine engine : engines) {
                while (engine.counters().get("engineGroupCompactions") == 0) {
                    Thread.sleep(10);
                }
                engine.close();
                assertThat(engine.counters().get("engineMemoryBytes")).isPositive();
            }
        }
        assertThat(backgroundThreads()).isEmpty();
    }

    private static List<String> backgroundThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("xindex:"))
                .toList();
    }

    @Test
    void enginesShareTheLimitAndClosingOneFreesItsPart() {
        Bytes large = new Bytes();
        large.resize(1_200_000);
        try (EngineProvider.Factory factory = configure(smallLimit().orElseThrow());
                Engine second = factory.open(directory)) {
            try (Engine first = factory.open(directory)) {
                first.put(bytes("key"), large);
                assertThatThrownBy(() -> second.put(bytes("key"), large))
                        .isInstanceOf(RunFailedException.class)
                        .hasMessageContainingAll("2 MB", "xindex.limit", "-jvm-args");
                assertThat(second.counters())
                        .containsEntry("engineMemoryBytes", 0L)
                        .containsEntry("engineRefusedPuts", 1L);
            }
            second.put(bytes("key"), large);
            assertThat(second.get(bytes("key"), new Bytes())).isTrue();
        }
    }

    @Test
    void refusesALimitThatTheHeapCannotHold() {
        assertThatThrownBy(() -> configure(settings().with("xindex.limit", "1TB")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("xindex.limit", "-Xmx2097152m");
    }

    private static Bytes bytes(String text) {
        return new Bytes().set(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    private static String text(Bytes bytes) {
        return new String(bytes.array(), 0, bytes.length(), StandardCharsets.ISO_8859_1);
    }
}
