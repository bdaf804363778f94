package io.reachbench.harness.jmh;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.Transaction;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The cost of building one request among 10 million records: its key alone, and its key with a 128-byte value. */
@State(Scope.Thread)
public class KeyGeneratorBenchmark extends TimedBenchmark {
    @Param({"uniform", "zipfian", "exactzipfian", "latest"})
    public String distribution;

    private final Operation operation = new Operation(ended -> {});
    private Transaction reads;
    private Transaction updates;

    @Setup
    public void setUp() {
        reads = only("readproportion");
        updates = only("updateproportion");
    }

    @Benchmark
    public Operation key() {
        reads.begin();
        return operation;
    }

    @Benchmark
    public Operation keyAndValue() {
        updates.begin();
        return operation;
    }

    private Transaction only(String proportion) {
        Settings settings = Settings.empty()
                .with("recordcount", "10000000")
                .with("requestdistribution", distribution)
                .with("fieldcount", "1")
                .with("fieldlength", "128")
                .with("readproportion", "0")
                .with("updateproportion", "0")
                .with(proportion, "1");
        return new CoreWorkload(settings)
                .runPhase()
                .join(new SplittableRandom(1))
                .apply(operation);
    }
}
