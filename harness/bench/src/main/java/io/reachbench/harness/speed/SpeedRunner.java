package io.reachbench.harness.speed;

import io.reachbench.api.RunFailedException;
import io.reachbench.bindings.stock.UserClassPath;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterShutdown;
import io.reachbench.harness.cluster.ClusterStartup;
import io.reachbench.harness.cluster.FreePorts;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.ScratchDirectory;
import io.reachbench.process.ChildProcess;
import io.reachbench.text.FileErrors;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the sides of one comparison as child processes, in a scratch directory. Closing it leaves nothing behind. */
public final class SpeedRunner implements AutoCloseable {
    /** The cluster file, in the children's working directory. */
    static final String CLUSTER = "cluster";

    private static final String STOCK_CLIENT = "site.ycsb.Client";
    private static final Duration START_AND_STOP_LIMIT = Duration.ofMinutes(5);
    private static final long REDIS_TRIAL_REQUESTS = 500_000;
    private static final int SERVERS = 4;
    private static final int ROLE_PORTS = SERVERS + 3;

    private final MeasuredPeriod period;
    private final RunObserver observer;
    private final ScratchDirectory scratch;
    private final List<Path> userClassPath;
    private boolean clusterUp;
    private @Nullable LocalRedis redis;

    /** @param userClassPath where stock YCSB finds its own bindings */
    public SpeedRunner(Path place, MeasuredPeriod period, List<Path> userClassPath, RunObserver observer) {
        this.userClassPath = userClassPath;
        this.period = period;
        this.observer = observer;
        scratch = new ScratchDirectory(place, observer::warn);
    }

    /** {@code ycsb run}, on data of its own unless that is a cluster's. */
    SpeedComparison.Side ours(String words) {
        String timed = "run " + words + " -p operationcount=0 -p warmup=" + period.warmupSeconds()
                + "s -p maxexecutiontime=" + period.seconds();
        return new SpeedComparison.Side(
                "bin/ycsb " + timed, () -> Throughputs.overall(onFreshData(Installation.child(split(timed)))));
    }

    /** Stock YCSB has no warm-up, so its status lines are read instead of its total. */
    SpeedComparison.Side stock(String db, String words, String... jvmOptions) {
        String timed = "-t -s -db " + db + " " + words + " -p operationcount=" + Integer.MAX_VALUE
                + " -p status.interval=1 -p maxexecutiontime=" + (period.warmupSeconds() + period.seconds() + 1);
        List<String> arguments = split(timed).stream()
                .map(word -> word.startsWith("workloads/")
                        ? Installation.home().resolve(word).toString()
                        : word)
                .toList();
        String java = Stream.concat(Stream.of("java"), Stream.of(jvmOptions)).collect(Collectors.joining(" "));
        return new SpeedComparison.Side(java + " " + STOCK_CLIENT + " " + timed, () -> {
            ProcessBuilder client = peerProcess(STOCK_CLIENT, arguments, jvmOptions);
            userClassPath.forEach(
                    entry -> client.environment().merge("CLASSPATH", File.pathSeparator + entry, String::concat));
            return Throughputs.ofStatusLines(run(client), period);
        });
    }

    boolean hasOnUserClassPath(String className) {
        return UserClassPath.of(userClassPath.stream().map(Path::toString).toList())
                .holds(className);
    }

    /** It counts requests and not time, so a short run first finds how many fill the period. */
    SpeedComparison.Side redisBenchmark(String words) {
        String command =
                "redis-benchmark -h 127.0.0.1 -p " + Objects.requireNonNull(redis).port + " --csv -n %d " + words;
        ToDoubleFunction<Long> rate = requests ->
                Throughputs.ofRedisBenchmark(run(new ProcessBuilder(split(command.replace("%d", "" + requests)))));
        return new SpeedComparison.Side(
                command.replace("%d", "N"),
                () -> rate.applyAsDouble((long) (rate.applyAsDouble(REDIS_TRIAL_REQUESTS) * period.seconds())));
    }

    /** Starts a server, loads the workload of these options, and returns them with the server's port. */
    String startRedis(String workload) {
        redis = new LocalRedis(scratch.path());
        String options = workload + " -p redis.port=" + redis.port;
        run(Installation.child(split("load redis " + options)));
        return options;
    }

    /** A class whose {@code main} takes a {@link MeasuredPeriod}. */
    SpeedComparison.Side peer(Class<?> main) {
        return new SpeedComparison.Side(
                "java " + main.getName() + " " + String.join(" ", period.toArguments()),
                () -> Throughputs.overall(onFreshData(peerProcess(main.getName(), period.toArguments()))));
    }

    /** A peer gets HotSpot's usual limit on recompiling. Ours is lower for the P4 program's sake, and costs other code a little. */
    private static ProcessBuilder peerProcess(String mainClass, List<String> arguments, String... jvmOptions) {
        ProcessBuilder child = Installation.child(mainClass, arguments);
        child.command()
                .addAll(
                        child.command().indexOf(mainClass),
                        Stream.concat(Stream.of("-XX:PerMethodTrapLimit=100"), Stream.of(jvmOptions))
                                .toList());
        return child;
    }

    /** Tries each once. That measurement is not used again, since the best of several is a lucky one. */
    SpeedComparison.Side fastest(Stream<SpeedComparison.Side> sides) {
        List<SpeedComparison.Side> candidates = sides.toList();
        SpeedComparison.Side best = candidates.get(0);
        double most = 0;
        for (SpeedComparison.Side candidate : candidates) {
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
        ClusterStartup.up(
                file, Optional.of(ProcessHandle.current().pid()), ClusterStartup.LostClients.REFUSE, observer);
        run(Installation.child(List.of("load", binding, "--cluster", CLUSTER)));
    }

    @Override
    public void close() {
        try (scratch) {
            if (redis != null) {
                redis.close();
            }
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

    /** Returns all that it printed. That goes to a file, so that this process takes no CPU from the measurement. */
    private String run(ProcessBuilder command) {
        Path log = scratch.path().resolve("output");
        if (command.directory() == null) {
            command.directory(scratch.path().toFile());
        }
        Duration limit = START_AND_STOP_LIMIT.plusSeconds((long) period.warmupSeconds() + period.seconds());
        try (ChildProcess child = ChildProcess.start(
                "a measurement", command.redirectErrorStream(true).redirectOutput(log.toFile()))) {
            boolean ended = child.awaitExit(limit, observer::stopRequested);
            if (!ended || observer.stopRequested()) {
                throw new RunFailedException(
                        observer.stopRequested()
                                ? "interrupted"
                                : "a measurement did not end in " + limit.toSeconds() + " s");
            }
            String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            if (child.exitStatus() != 0) {
                throw new RunFailedException("a measurement ended with status " + child.exitStatus() + ": "
                        + output.lines().reduce("", (earlier, later) -> earlier.startsWith("error") ? earlier : later));
            }
            return output;
        } catch (IOException e) {
            throw new RunFailedException("cannot read " + log + ": " + FileErrors.reason(e), e);
        }
    }

    private static List<String> split(String words) {
        return List.of(words.split(" ", -1));
    }
}
