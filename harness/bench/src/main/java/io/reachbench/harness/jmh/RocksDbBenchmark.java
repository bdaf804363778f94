package io.reachbench.harness.jmh;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.server.engine.rocksdb.RocksDbProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The cost per operation of one RocksDB engine with default options: 100,000 records of 128 random bytes, chosen
 * uniformly, in the temporary directory. They fit in memory, so a get measures no disk.
 */
@State(Scope.Thread)
public class RocksDbBenchmark extends TimedBenchmark {
    private static final int RECORDS = 100_000;
    private static final int VALUE_BYTES = 128;
    private static final int BATCH = 32;

    @Param("on")
    public String wal;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Bytes key = Bytes.of("user000000");
    private final Bytes value = new Bytes();
    private final byte[] noise = new byte[1 << 20];
    private Path directory;
    private DataDirectory data;
    private EngineProvider.Factory factory;
    private Engine engine;

    @Setup
    public void load() throws IOException {
        factory = new RocksDbProvider().configure(Settings.empty().with("wal", wal), 1);
        directory = Files.createTempDirectory("reachbench-bench-");
        data = DataDirectory.open(directory, List.of(0), Map.of(), Map::of);
        engine = factory.open(data.enginePath(0));
        random.nextBytes(noise);
        for (int record = 0; record < RECORDS; record++) {
            put(record);
        }
        engine.commit();
    }

    @TearDown
    public void remove() throws IOException {
        engine.close();
        factory.close();
        data.close();
        DataDirectory.erase(directory);
        Files.delete(directory);
    }

    @Benchmark
    public void putInBatchesOf1() {
        put(random.nextInt(RECORDS));
        engine.commit();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void putInBatchesOf32() {
        for (int i = 0; i < BATCH; i++) {
            put(random.nextInt(RECORDS));
        }
        engine.commit();
    }

    @Benchmark
    public Bytes get() {
        if (!engine.get(keyOf(random.nextInt(RECORDS)), value)) {
            throw new IllegalStateException(key + " is missing");
        }
        return value;
    }

    private void put(int record) {
        engine.put(keyOf(record), value.set(noise, random.nextInt(noise.length - VALUE_BYTES), VALUE_BYTES));
    }

    private Bytes keyOf(int record) {
        for (int at = key.length() - 1, rest = record; at >= "user".length(); at--, rest /= 10) {
            key.array()[at] = (byte) ('0' + rest % 10);
        }
        return key;
    }
}
