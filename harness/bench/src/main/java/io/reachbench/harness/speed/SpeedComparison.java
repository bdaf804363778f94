package io.reachbench.harness.speed;

import io.reachbench.api.BadInputException;
import io.reachbench.bmv2.Prerequisites;
import io.reachbench.harness.interop.ReachBenchDB;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The comparisons of the speed command: our side, its baseline, and the ratio that the project aims for. */
public enum SpeedComparison {
    DRIVER("Driver on null", "stock YCSB on a no-op store", 3),
    CLUSTER("Our driver on a cluster", "stock YCSB on it, at its best thread count", 5),
    ECHO("Client and P4 switch, all hits", "a bare Netty GSO/GRO echo", 0.45),
    BMV2("farreach.p4 on our switch", "on BMv2", 20),
    SERVER("One RocksDB server over UDP", "a rocksdbjni loop, one put per call", 1.5),
    SKEW("farreach, skewed, 4 servers", "nocache", 1.8),
    UNIFORM("farreach, uniform keys", "nocache", 0.95),
    SNAPSHOTS("farreach, a snapshot each second", "no snapshots", 0.95),
    REDIS("Our Redis client", "redis-benchmark -P 64", 0.9),
    REDIS_YCSB("Our Redis client", "YCSB's, at its best thread count", 5);

    private static final String STOCK_REDIS = "site.ycsb.db.RedisClient";
    private static final int REDIS_RECORDS = 100_000;

    /** The same keys and command as redis-benchmark's {@code HGETALL user__rand_int__}, and the record of the other contests. */
    private static final String REDIS_READS =
            "-P workloads/workloadc -p fieldcount=1 -p fieldlength=128 -p recordcount=" + REDIS_RECORDS
                    + " -p requestdistribution=uniform -p insertorder=ordered -p zeropadding=12 -p redis.host=127.0.0.1";

    private static final String WORKLOAD_A =
            "-P workloads/workloada -p fieldcount=1 -p fieldlength=128 -p recordcount=100000";
    private static final String SKEWED = "-P workloads/skewed-writes";
    /** As many keys as slots. The servers have next to nothing to do, so the client and the switch need not share a CPU. */
    private static final String ALL_HITS = "farreach " + SKEWED + " -p recordcount=10000 -p servers=1 -p pin=off";

    /** As many outstanding operations as the bare echo has. */
    private static final String ECHO_WINDOW = " -p window=1024";

    record Sides(Side ours, Side beside) {}

    final String ours;
    final String beside;
    final double target;

    SpeedComparison(String ours, String beside, double target) {
        this.ours = ours;
        this.beside = beside;
        this.target = target;
    }

    /** Starts what both sides need, and finds the peer's best settings. */
    Sides prepare(SpeedRunner runner) {
        return switch (this) {
            case DRIVER -> {
                String db = NothingDB.class.getName();
                String[] throughputGc = {"-XX:-UseSerialGC", "-XX:-UseG1GC", "-XX:+UseParallelGC", "-Xms2g", "-Xmx2g"};
                yield new Sides(
                        runner.ours("null " + WORKLOAD_A),
                        runner.fastest(
                                Stream.of(runner.stock(db, WORKLOAD_A), runner.stock(db, WORKLOAD_A, throughputGc))));
            }
            case CLUSTER -> {
                runner.startCluster("farreach", WORKLOAD_A);
                String stock = WORKLOAD_A + " -p reachbench.cluster=" + SpeedRunner.CLUSTER + " -threads ";
                yield new Sides(
                        runner.ours("farreach --cluster " + SpeedRunner.CLUSTER + " " + WORKLOAD_A),
                        runner.fastest(
                                Stream.of("16", "4 -p pin=off", "16 -p pin=off", "64 -p pin=off", "256 -p pin=off")
                                        .map(threads -> runner.stock(ReachBenchDB.class.getName(), stock + threads))));
            }
            case ECHO -> new Sides(runner.ours(ALL_HITS + ECHO_WINDOW), runner.peer(BareEcho.class));
            case BMV2 ->
                new Sides(
                        runner.ours(ALL_HITS + ECHO_WINDOW),
                        atBestWindow(runner, ALL_HITS + " -p switch.target=bmv2", 16, 64, 256));
            case SERVER ->
                new Sides(
                        runner.ours("nocache " + SKEWED + " -p servers=1 -p window=1024"), runner.peer(PutLoop.class));
            case SKEW -> cacheOrNot(runner, SKEWED + " -p servers=4");
            case UNIFORM -> cacheOrNot(runner, SKEWED + " -p requestdistribution=uniform");
            case SNAPSHOTS -> {
                String run = "farreach " + SKEWED + " -p snapshot.period=";
                yield new Sides(runner.ours(run + "1s"), runner.ours(run + "0"));
            }
            case REDIS, REDIS_YCSB -> {
                String reads = runner.startRedis(REDIS_READS);
                Stream<Side> peers = this == REDIS
                        ? IntStream.of(4, 16, 50)
                                .mapToObj(clients -> runner.redisBenchmark(
                                        "-P 64 -c " + clients + " -r " + REDIS_RECORDS + " HGETALL user__rand_int__"))
                        : IntStream.of(4, 16, 64, 256)
                                .mapToObj(threads -> runner.stock(STOCK_REDIS, reads + " -threads " + threads));
                yield new Sides(atBestWindow(runner, "redis " + reads, 256, 1024), runner.fastest(peers));
            }
        };
    }

    /** Why it cannot be measured on this machine. */
    Optional<String> whySkipped(SpeedRunner runner) {
        if (this == REDIS_YCSB && !runner.hasOnUserClassPath(STOCK_REDIS)) {
            return Optional.of("it needs YCSB's redis-binding/lib on -cp");
        }
        if (this == ECHO && !BareEcho.isSupported()) {
            return Optional.of("it needs Linux with UDP GSO");
        }
        List<String> missing =
                switch (this) {
                    case BMV2 -> Prerequisites.missing();
                    case REDIS -> LocalRedis.missing("redis-server", "redis-benchmark");
                    case REDIS_YCSB -> LocalRedis.missing("redis-server");
                    default -> List.of();
                };
        return missing.isEmpty() ? Optional.empty() : Optional.of("it needs " + String.join(", ", missing));
    }

    /** The one with this {@link #key}. Throws {@link BadInputException} if there is none. */
    public static SpeedComparison named(String name) {
        List<String> known = Stream.of(values()).map(SpeedComparison::key).toList();
        if (!known.contains(name)) {
            throw new BadInputException(
                    "there is no contest named '" + name + "'. They are: " + String.join(", ", known));
        }
        return values()[known.indexOf(name)];
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A larger window makes larger write batches, which can help a rack without a cache the most. */
    private static Sides cacheOrNot(SpeedRunner runner, String options) {
        return new Sides(
                atBestWindow(runner, "farreach " + options, 512, 2048, 4096),
                atBestWindow(runner, "nocache " + options, 512, 2048, 4096));
    }

    private static Side atBestWindow(SpeedRunner runner, String run, int... windows) {
        return runner.fastest(IntStream.of(windows).mapToObj(window -> runner.ours(run + " -p window=" + window)));
    }

    /** One half of a pair. Each measurement starts a JVM of its own, so that neither side inherits the other's JIT profile. */
    record Side(String command, DoubleSupplier measure) {
        double operationsPerSecond() {
            return measure.getAsDouble();
        }
    }
}
