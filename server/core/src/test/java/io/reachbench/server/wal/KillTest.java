package io.reachbench.server.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.server.engine.Engines;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills a process that writes to a real RocksDB, and opens what is left under any mode. */
@Tag("slow")
class KillTest {
    private static final int KILLS = Integer.getInteger("wal.crashes", 2);
    private static final int KILLS_PER_DIRECTORY = 5;
    private static final List<String> MODES = List.of("on", "off", "sync", "external");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"sync", "external"})
    @Timeout(value = 30, unit = TimeUnit.MINUTES) // For -Dwal.crashes=200.
    void noAcknowledgedWriteIsLost(String mode) throws IOException, InterruptedException {
        Random random = new Random(mode.length());
        int[] acknowledged = new int[Writers.COUNT];
        long checked = 0;
        for (int kill = 0; kill < KILLS; kill++) {
            if (kill % KILLS_PER_DIRECTORY == 0) {
                Arrays.fill(acknowledged, 0);
            }
            Path data = directory.resolve("data-" + kill / KILLS_PER_DIRECTORY);
            String syncers = Integer.toString(random.nextInt(4) + (mode.equals("sync") ? 0 : 1));
            String logs = kill % 2 == 0 ? directory.resolve("logs").toString() : "";
            checked += writeAndKill(List.of(data.toString(), mode, syncers, logs), random, acknowledged);
            Settings next = settings(MODES.get(random.nextInt(MODES.size())), "1", "");
            try (EngineProvider.Factory factory = Engines.named(next).configure(next, 1);
                    Engine engine = factory.open(data)) {
                for (int writer = 0; writer < Writers.COUNT; writer++) {
                    acknowledged[writer] = Writers.assertHolds(engine, writer, acknowledged[writer]);
                }
            }
            assertThat(directory.resolve("logs")).isEmptyDirectory();
        }
        System.out.printf("wal=%s: %d kills, %d acknowledged commits kept%n", mode, KILLS, checked);
    }

    private static int writeAndKill(List<String> arguments, Random random, int[] acknowledged)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Victim.class.getName()));
        command.addAll(arguments);
        Process child = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        int fatal = 1 + random.nextInt(600);
        int heard = 0;
        try (BufferedReader lines = child.inputReader()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                acknowledged[line.charAt(0) - '0'] = Integer.parseInt(line.substring(2));
                if (++heard == fatal) {
                    LockSupport.parkNanos(random.nextInt(2_000_000));
                    // Unlike the process's own method, this leaves the pipe open for the last acknowledgements.
                    child.toHandle().destroyForcibly();
                }
            }
        } finally {
            child.destroyForcibly().waitFor();
        }
        assertThat(heard).isGreaterThanOrEqualTo(fatal);
        return heard;
    }

    /** Small memtables and logs, so that kills also land in flushes and checkpoints. */
    private static Settings settings(String mode, String syncers, String logs) {
        return Settings.empty()
                .with("wal", mode)
                .with("wal.syncers", syncers)
                .with("wal.dir", logs)
                .with("wal.size", "1MB")
                .with("rocksdb.write_buffer_size", "256K");
    }

    static final class Victim {
        public static void main(String[] args) throws IOException {
            Settings settings = settings(args[1], args[2], args[3]);
            Engine engine = Engines.named(settings).configure(settings, 1).open(Path.of(args[0]));
            Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
                System.err.println(failure);
                Runtime.getRuntime().halt(1);
            });
            for (int i = 0; i < Writers.COUNT; i++) {
                int writer = i;
                Engine handle = engine.share().orElseThrow();
                new Thread(() -> Writers.write(handle, writer, 100_000, n -> System.out.print(writer + " " + n + "\n")))
                        .start();
            }
            System.in.read();
            Runtime.getRuntime().halt(1);
        }
    }
}
