package io.reachbench.harness.jmh;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.server.engine.memory.MemoryProvider;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The cost per operation of one memory engine, from one thread: a million records of 128 bytes under 24-byte keys,
 * chosen uniformly, so that nearly every one is outside the processor's caches. A shared engine takes its locks.
 */
@State(Scope.Thread)
public class MemoryBenchmark extends TimedBenchmark {
    private static final int RECORDS = 1_000_000;
    private static final int SCANNED = 50;

    @Param({"false", "true"})
    public boolean shared;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Bytes key = Bytes.of("user" + "0".repeat(20));
    private final Bytes value = new Bytes().set(new byte[128]);
    private EngineProvider.Factory factory;
    private Engine owner;
    private Engine engine;
    private int left;

    @Setup
    public void load() {
        factory = new MemoryProvider().configure(Settings.empty(), 1);
        owner = factory.open(Path.of("unused"));
        engine = shared ? owner.share().orElseThrow() : owner;
        for (int record = 0; record < RECORDS; record++) {
            engine.put(keyOf(record), value);
        }
    }

    @TearDown
    public void close() {
        engine.close();
        owner.close();
        factory.close();
    }

    @Benchmark
    public Bytes get() {
        if (!engine.get(keyOf(random.nextInt(RECORDS)), value)) {
            throw new IllegalStateException(key + " is missing");
        }
        return value;
    }

    @Benchmark
    public void overwrite() {
        engine.put(keyOf(random.nextInt(RECORDS)), value);
    }

    /** The warm-up's first scan sorts the keys. */
    @Benchmark
    public int scanOf50() {
        left = SCANNED;
        engine.scan(keyOf(random.nextInt(RECORDS)), (found, stored) -> --left > 0);
        return left;
    }

    /** Scrambled, so that key order is not the order of loading. */
    private Bytes keyOf(int record) {
        int scrambled = record * 0x9e3779b9;
        for (int i = 0; i < Integer.BYTES; i++) {
            key.array()["user".length() + i] = (byte) (scrambled >>> (24 - 8 * i));
        }
        return key;
    }
}
