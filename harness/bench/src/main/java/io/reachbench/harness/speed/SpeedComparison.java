package io.reachbench.harness.speed;

import io.reachbench.bmv2.Prerequisites;
import io.reachbench.harness.interop.ReachBenchDB;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What is set beside what, and the ratio that the project holds itself to. */
public enum SpeedComparison {
    DRIVER("Driver on null", "stock YCSB on a no-op store", 3) {
        @Override
        Sides prepare(SpeedRunner arena) {
            String db = NothingDB.class.getName();
            return new Sides(
                    arena.ours("null " + WORKLOAD_A),
                    arena.fastest(List.of(
                            arena.stock(db, WORKLOAD_A),
                            arena.stock(
                                    db,
                                    WORKLOAD_A,
                                    "-XX:-UseSerialGC",
                                    "-XX:-UseG1GC",
                                    "-XX:+UseParallelGC",
                                    "-Xms2g",
                                    "-Xmx2g"))));
        }
    },
    CLUSTER("Our driver on a cluster", "stock YCSB on it, at its best thread count", 5) {
        @Override
        Sides prepare(SpeedRunner arena) {
            arena.startCluster("farreach", WORKLOAD_A);
            String stock = WORKLOAD_A + " -p reachbench.cluster=" + SpeedRunner.CLUSTER + " -threads ";
            return new Sides(
                    arena.ours("farreach --cluster " + SpeedRunner.CLUSTER + " " + WORKLOAD_A),
                    arena.fastest(Stream.of("16", "4 -p pin=off", "16 -p pin=off", "64 -p pin=off", "256 -p pin=off")
                            .map(threads -> arena.stock(ReachBenchDB.class.getName(), stock + threads))
                            .toList()));
        }
    },
    ECHO("Client and P4 switch, all hits", "a bare Netty GSO/GRO echo", 0.5) {
        @Override
        Optional<String> obstacle() {
            return BareEcho.obstacle();
        }

        @Override
        Sides prepare(SpeedRunner arena) {
            return new Sides(arena.ours(ALL_HITS + AS_MANY_AS_THE_ECHO), arena.peer(BareEcho.class));
        }
    },
    BMV2("farreach.p4 on our switch", "on BMv2", 20) {
        @Override
        Optional<String> obstacle() {
            List<String> missing = Prerequisites.missing();
            return missing.isEmpty() ? Optional.empty() : Optional.of("it needs " + String.join(", ", missing));
        }

        @Override
        Sides prepare(SpeedRunner arena) {
            return new Sides(
                    arena.ours(ALL_HITS + AS_MANY_AS_THE_ECHO),
                    arena.fastest(Stream.of(16, 64, 256)
                            .map(window -> arena.ours(ALL_HITS + " -p switch.target=bmv2 -p window=" + window))
                            .toList()));
        }
    },
    SERVER("One RocksDB server over UDP", "a rocksdbjni loop, one put per call", 1.5) {
        @Override
        Sides prepare(SpeedRunner arena) {
            return new Sides(
                    arena.ours("nocache " + SKEWED + " -p servers=1 -p window=1024"), arena.peer(PutLoop.class));
        }
    },
    SKEW("farreach, skewed, 4 servers", "nocache", 1.8) {
        @Override
        Sides prepare(SpeedRunner arena) {
            return cacheOrNot(arena, SKEWED + " -p servers=4");
        }
    },
    UNIFORM("farreach, uniform keys", "nocache", 0.9) {
        @Override
        Sides prepare(SpeedRunner arena) {
            return cacheOrNot(arena, SKEWED + " -p requestdistribution=uniform");
        }
    },
    SNAPSHOTS("farreach, a snapshot each second", "no snapshots", 0.97) {
        @Override
        Sides prepare(SpeedRunner arena) {
            String run = "farreach " + SKEWED + " -p snapshot.period=";
            return new Sides(arena.ours(run + "1s"), arena.ours(run + "0"));
        }
    };

    private static final String WORKLOAD_A =
            "-P workloads/workloada -p fieldcount=1 -p fieldlength=128 -p recordcount=100000";
    private static final String SKEWED = "-P workloads/skewed-writes";
    /** As many keys as slots. The servers have next to nothing to do, so the client and the switch need not share a CPU. */
    private static final String ALL_HITS = "farreach " + SKEWED + " -p recordcount=10000 -p servers=1 -p pin=off";

    private static final String AS_MANY_AS_THE_ECHO = " -p window=1024";

    record Sides(SpeedSide ours, SpeedSide beside) {}

    private final String ours;
    private final String beside;
    private final double target;

    SpeedComparison(String ours, String beside, double target) {
        this.ours = ours;
        this.beside = beside;
        this.target = target;
    }

    /** Starts what both sides need, and finds the peer's best settings. */
    abstract Sides prepare(SpeedRunner arena);

    /** Why it cannot be measured on this machine. */
    Optional<String> obstacle() {
        return Optional.empty();
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String ours() {
        return ours;
    }

    public String beside() {
        return beside;
    }

    public double target() {
        return target;
    }

    private static Sides cacheOrNot(SpeedRunner arena, String options) {
        return new Sides(atBestWindow(arena, "farreach " + options), atBestWindow(arena, "nocache " + options));
    }

    /** A larger window makes larger write batches, which can help a rack without a cache the most. */
    private static SpeedSide atBestWindow(SpeedRunner arena, String run) {
        return arena.fastest(Stream.of(512, 2048, 4096)
                .map(window -> arena.ours(run + " -p window=" + window))
                .toList());
    }
}
