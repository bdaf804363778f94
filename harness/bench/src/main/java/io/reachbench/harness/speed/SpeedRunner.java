package io.reachbench.harness.speed;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterShutdown;
import io.reachbench.harness.cluster.ClusterStartup;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.net.Clock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the sides of one contest as child processes, in a scratch directory. Closing it leaves nothing behind. */
public final class SpeedRunner implements AutoCloseable {
    /** The cluster file, in the children's working directory. */
    static final String CLUSTER = "cluster";

    private static final String STOCK_CLIENT = "site.ycsb.Client";
    private static final Duration START_AND_STOP_LIMIT = Duration.ofMinutes(5);
    private static final int SERVERS = 4;
    private static final int ROLE_PORTS = SERVERS + 3;

    private final MeasuredPeriod window;
    private final RunObserver observer;
    private final ScratchDirectory scratch;
    private boolean clusterUp;

    public SpeedRunner(Path place, MeasuredPeriod window, RunObserver observer) {
        this.window = window;
        this.observer = observer;
        scratch = new ScratchDirectory(place, observer::warn);
    }

    /** {@code ycsb run}, on data of its own unless that is a cluster's. */
    SpeedSide ours(String words) {
        String timed = "run " + words + " -p operationcount=0 -p warmup=" + window.warmupSeconds()
                + "s -p maxexecutiontime=" + window.seconds();
        return new SpeedSide(
                "bin/ycsb " + timed, () -> Throughputs.overall(onFreshData(Installation.child(split(timed)))));
    }

    /** Stock YCSB has no warm-up, so its status lines are read instead of its total. */
    SpeedSide stock(String db, String words, String... jvmOptions) {
        String timed = "-t -s -db " + db + " " + words + " -p operationcount=" + Integer.MAX_VALUE
                + " -p status.interval=1 -p maxexecutiontime=" + (window.warmupSeconds() + window.seconds() + 1);
        List<String> arguments = split(timed).stream()
                .map(word -> word.startsWith("workloads/")
                        ? Installation.home().resolve(word).toString()
                        : word)
                .toList();
        return new SpeedSide(
                String.join(
                                " ",
                                Stream.concat(Stream.of("java"), Stream.of(jvmOptions))
                                        .toList()) + " " + STOCK_CLIENT + " " + timed,
                () -> {
                    ProcessBuilder child = Installation.child(STOCK_CLIENT, arguments);
                    child.command().addAll(child.command().indexOf(STOCK_CLIENT), List.of(jvmOptions));
                    return Throughputs.ofStatusLines(run(child), window);
                });
    }

    /** A class whose {@code main} takes a {@link MeasuredPeriod}. */
    SpeedSide peer(Class<?> main) {
        return new SpeedSide(
                "java " + main.getName() + " " + String.join(" ", window.toArguments()),
                () -> Throughputs.overall(onFreshData(Installation.child(main.getName(), window.toArguments()))));
    }

    /** Tries each once. That measurement is not used again, since the best of several is a lucky one. */
    SpeedSide fastest(List<SpeedSide> candidates) {
        SpeedSide best = candidates.get(0);
        double most = 0;
        for (SpeedSide candidate : candidates) {
            double measured = candidate.operationsPerSecond();
            observer.step(String.format(Locale.ROOT, "  %,.0f op/s from %s", measured, candidate.command()));
            best = measured > most ? candidate : best;
            most = Math.max(most, measured);
        }
        return best;
    }

    /** Starts a cluster for the workload of these options, and loads its records. */
    void startCluster(String binding, String workload) {
        List<String> words = split(workload);
        try {
            String properties = Files.readString(Installation.home().resolve(words.get(words.indexOf("-P") + 1)))
                    + words.stream().filter(word -> word.contains("=")).collect(Collectors.joining("\n", "\n", "\n"))
                    + "binding=" + binding + "\nservers=" + SERVERS + "\nport=" + FreePorts.find(ROLE_PORTS) + "\n";
            Files.writeString(scratch.path().resolve(CLUSTER), properties);
        } catch (IOException e) {
            throw new RunFailedException("cannot write a cluster file in " + scratch.path() + ": " + e, e);
        }
        ClusterFile file = ClusterFile.read(scratch.path().resolve(CLUSTER), Catalog.installed(), observer::warn);
        clusterUp = true;
        ClusterStartup.up(file, Optional.of(ProcessHandle.current().pid()), observer);
        run(Installation.child(List.of("load", binding, "--cluster", CLUSTER)));
    }

    @Override
    public void close() {
        try (scratch) {
            if (clusterUp) {
                ClusterShutdown.kill(scratch.path().resolve(CLUSTER), Catalog.installed());
            }
        }
    }

    private String onFreshData(ProcessBuilder child) {
        if (clusterUp) {
            return run(child);
        }
        try (ScratchDirectory fresh = new ScratchDirectory(scratch.path(), warning -> {})) {
            return run(child.directory(fresh.path().toFile()));
        }
    }

    /** Returns all that it printed. */
    private String run(ProcessBuilder child) {
        Path log = scratch.path().resolve("output");
        if (child.directory() == null) {
            child.directory(scratch.path().toFile());
        }
        long deadline = Clock.SYSTEM.nanos()
                + START_AND_STOP_LIMIT
                        .plusSeconds((long) window.warmupSeconds() + window.seconds())
                        .toNanos();
        try {
            Process process =
                    child.redirectErrorStream(true).redirectOutput(log.toFile()).start();
            while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
                if (observer.stopRequested() || Clock.SYSTEM.nanos() > deadline) {
                    process.destroyForcibly().waitFor();
                }
            }
            String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            if (observer.stopRequested()) {
                throw new RunFailedException("interrupted");
            } else if (process.exitValue() != 0) {
                throw new RunFailedException("a measurement ended with status " + process.exitValue() + ": "
                        + output.lines().reduce("", (earlier, later) -> earlier.startsWith("error") ? earlier : later));
            }
            return output;
        } catch (IOException e) {
            throw new RunFailedException("cannot run a measurement: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailedException("interrupted", e);
        }
    }

    private static List<String> split(String words) {
        return List.of(words.split(" ", -1));
    }
}
