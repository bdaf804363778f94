package io.reachbench.harness.jmh;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.Transaction;
import io.reachbench.server.engine.xindex.XIndexProvider;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * XIndex beside {@link ConcurrentSkipListMap}, from one thread, with 10 million YCSB keys and 32-byte values. Both get
 * the same keys in the same order, and both copy what they store and what they return. Reads are uniform.
 */
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms6g", "-Xmx6g"})
public class XIndexBenchmark extends TimedBenchmark {
    private static final int RECORDS = 10_000_000;
    private static final int VALUE_BYTES = 32;
    private static final int SCAN_LENGTH = 100;

    @Benchmark
    public Bytes get(Loaded store) {
        return store.get();
    }

    @Benchmark
    public int scan100(Loaded store) {
        return store.scan();
    }

    /** The mean over a whole load, with its garbage collections. */
    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @OperationsPerInvocation(RECORDS)
    @Warmup(iterations = 0)
    @Measurement(iterations = 3)
    public void insert(Empty store) {
        store.load();
    }

    /** Loaded once, and at rest. */
    @State(Scope.Thread)
    public static class Loaded extends Store {
        @Setup
        public void setUp() throws InterruptedException {
            open();
            load();
            Map<String, Long> before;
            do {
                before = engine.counters();
                Thread.sleep(500);
            } while (!before.equals(engine.counters()));
            System.gc();
        }

        @TearDown
        public void tearDown() {
            close();
        }
    }

    /** Empty at the start of each iteration. */
    @State(Scope.Thread)
    public static class Empty extends Store {
        @Setup(Level.Iteration)
        public void setUp() {
            open();
            System.gc();
        }

        @TearDown(Level.Iteration)
        public void tearDown() {
            close();
        }
    }

    /** One of the stores, and the keys for it. */
    @State(Scope.Thread)
    public abstract static class Store {
        /** {@code filterN} is XIndex with a filter of N hashes. There is also {@code nosnapshots}. */
        @Param({"skiplist", "xindex", "filter1", "filter3"})
        public String store;

        /** Or {@code ordered}, which inserts in key order. */
        @Param("hashed")
        public String insertorder;

        Engine engine;

        private final Operation operation = new Operation(ended -> {});
        private final Bytes value = new Bytes();
        private final Engine.Visitor counter = this::count;
        private EngineProvider.Factory factory;
        private Transaction inserts;
        private Transaction reads;
        private int visited;

        void open() {
            CoreWorkload workload = new CoreWorkload(Settings.empty()
                    .with("recordcount", Integer.toString(RECORDS))
                    .with("insertorder", insertorder)
                    .with("zeropadding", insertorder.equals("ordered") ? "8" : "1")
                    .with("requestdistribution", "uniform")
                    .with("fieldcount", "1")
                    .with("fieldlength", "1")
                    .with("readproportion", "1")
                    .with("updateproportion", "0"));
            inserts = workload.loadPhase().join(new SplittableRandom(1)).apply(operation);
            reads = workload.runPhase().join(new SplittableRandom(1)).apply(operation);
            factory = store.equals("skiplist")
                    ? directory -> new SkipList()
                    : new XIndexProvider().configure(xindexSettings(), 1);
            engine = factory.open(Path.of("unused"));
        }

        private Settings xindexSettings() {
            if (store.startsWith("filter")) {
                String hashes = store.substring("filter".length());
                return Settings.empty().with("xindex.filter", "on").with("xindex.hashes", hashes);
            }
            return switch (store) {
                case "xindex" -> Settings.empty();
                case "nosnapshots" -> Settings.empty().with("xindex.snapshots", "off");
                default ->
                    throw new IllegalArgumentException(
                            "store must be skiplist, xindex, filterN or nosnapshots, not " + store);
            };
        }

        void close() {
            engine.close();
            factory.close();
        }

        void load() {
            value.resize(VALUE_BYTES);
            for (int record = 0; record < RECORDS; record++) {
                inserts.begin();
                engine.put(operation.key(), value);
            }
        }

        Bytes get() {
            reads.begin();
            if (!engine.get(operation.key(), value)) {
                throw new IllegalStateException(operation.key() + " is missing");
            }
            return value;
        }

        int scan() {
            reads.begin();
            visited = 0;
            engine.scan(operation.key(), counter);
            if (visited == 0) {
                throw new IllegalStateException("there is nothing from " + operation.key() + " on");
            }
            return visited;
        }

        private boolean count(Bytes key, Bytes found) {
            return key.length() + found.length() > VALUE_BYTES && ++visited < SCAN_LENGTH;
        }
    }

    /** The peer. It has no snapshots, counters or memory limit to pay for. */
    private static final class SkipList implements Engine {
        private final ConcurrentSkipListMap<byte[], byte[]> map = new ConcurrentSkipListMap<>(Arrays::compareUnsigned);
        private final Bytes scannedKey = new Bytes();
        private final Bytes scannedValue = new Bytes();

        /** One array of each length, so that a lookup allocates nothing. */
        private final byte[][] probes = new byte[32][];

        SkipList() {
            Arrays.setAll(probes, byte[]::new);
        }

        private byte[] probe(Bytes key) {
            byte[] probe = probes[key.length()];
            System.arraycopy(key.array(), 0, probe, 0, probe.length);
            return probe;
        }

        @Override
        public boolean get(Bytes key, Bytes value) {
            byte[] found = map.get(probe(key));
            if (found != null) {
                value.set(found);
            }
            return found != null;
        }

        @Override
        public void put(Bytes key, Bytes value) {
            map.put(key.toArray(), value.toArray());
        }

        @Override
        public void scan(Bytes from, Visitor visitor) {
            for (Map.Entry<byte[], byte[]> entry : map.tailMap(probe(from)).entrySet()) {
                if (!visitor.visit(scannedKey.set(entry.getKey()), scannedValue.set(entry.getValue()))) {
                    return;
                }
            }
        }

        @Override
        public Snapshot snapshot() {
            throw new UnsupportedOperationException("a skip list has no snapshots");
        }

        @Override
        public void commit() {}

        @Override
        public void sync() {}

        @Override
        public void close() {
            map.clear();
        }
    }
}
