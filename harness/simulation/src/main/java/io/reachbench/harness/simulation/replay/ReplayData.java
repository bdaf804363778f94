package io.reachbench.harness.simulation.replay;

import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.files.Directories;
import io.reachbench.harness.simulation.LoadedRecords;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.runtime.StoringBinding;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens real engines that hold one server's share of the records. The last share that was loaded onto disk is kept, to be copied. */
final class ReplayData {
    private static final int RECORDS_PER_COMMIT = 256;
    private static final Duration MAX_SETTLING = Duration.ofMinutes(2);
    private static final long POLL_NANOS = 50_000_000;

    /** Models with equal keys can start from the same files. */
    private record Key(Map<String, String> form, Map<String, String> records) {}

    private record Loaded(Key key, int server, long records) {}

    /** @param records how many it was loaded with */
    record Opened(Engine engine, long records) {}

    private final Path folder;
    private final Consumer<String> steps;
    private final BooleanSupplier stop;
    private @Nullable Loaded loaded;

    ReplayData(Path folder, Consumer<String> steps, BooleanSupplier stop) {
        this.folder = folder;
        this.steps = steps;
        this.stop = stop;
    }

    /** The server whose share is on disk for this model, if any is. */
    OptionalInt loadedServer(RackModel model) {
        return loaded != null && model.loaded() && loaded.key().equals(keyOf(model))
                ? OptionalInt.of(loaded.server())
                : OptionalInt.empty();
    }

    /** Opens the server's engine in a new directory. */
    Opened open(RackModel model, int server, EngineProvider.Factory engines, Path directory) throws IOException {
        Files.createDirectories(directory);
        if (!model.loaded()) {
            return new Opened(engines.open(directory), 0);
        }
        if (Engines.named(model.settings()).keepsData()) {
            long records = onDisk(model, server).records();
            Directories.copyTree(
                    folder,
                    directory,
                    file -> model.binding() instanceof StoringBinding files && files.neverChanges(file));
            readIntoPageCache(directory);
            return new Opened(engines.open(directory), records);
        }
        Engine engine = engines.open(directory);
        try {
            return new Opened(engine, load(model, server, engine));
        } catch (RuntimeException e) {
            try (engine) {
                throw e;
            }
        }
    }

    /**
     * The copies share their table files, and the kernel may have dropped some of their pages since the load. Whichever
     * binding came to a page first would then wait for the disk on behalf of all.
     */
    private static void readIntoPageCache(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
    }

    private Loaded onDisk(RackModel model, int server) throws IOException {
        if (loaded != null && loadedServer(model).equals(OptionalInt.of(server))) {
            return loaded;
        }
        loaded = null;
        Directories.deleteTree(folder);
        Settings unlogged = model.settings().with(ServerSettings.WAL.name(), "off");
        try (EngineProvider.Factory engines =
                        Engines.named(unlogged).configure(unlogged, unlogged.get(ServerSettings.SERVERS));
                Engine engine = engines.open(Files.createDirectories(folder))) {
            long records = load(model, server, engine);
            engine.sync();
            awaitCompaction(engine);
            loaded = new Loaded(keyOf(model), server, records);
            return loaded;
        }
    }

    private long load(RackModel model, int server, Engine engine) {
        steps.accept("loading the records of server " + server);
        long[] records = {0};
        new LoadedRecords(model)
                .forEach(
                        owner -> owner == server,
                        (owner, key, value) -> {
                            engine.put(key, value);
                            if (++records[0] % RECORDS_PER_COMMIT == 0) {
                                engine.commit();
                            }
                        },
                        stop);
        engine.commit();
        return records[0];
    }

    /** Otherwise every replay would begin by doing what the load left undone. */
    private void awaitCompaction(Engine engine) {
        long deadline = Clock.SYSTEM.nanos() + MAX_SETTLING.toNanos();
        while (Metrics.ENGINE_BACKLOG_BYTES.in(engine.counters()) > 0
                && Clock.SYSTEM.nanos() < deadline
                && !stop.getAsBoolean()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private static Key keyOf(RackModel model) {
        Settings settings = model.settings();
        return new Key(
                model.binding() instanceof StoringBinding files ? files.storedForm(settings) : settings.asMap(),
                TraceWorkload.recordsOf(settings));
    }
}
