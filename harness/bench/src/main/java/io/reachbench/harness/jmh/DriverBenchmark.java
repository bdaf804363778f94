package io.reachbench.harness.jmh;

import io.reachbench.api.BlockingSession;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.driver.Driver;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.net.Clock;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The harness's own ceiling: one thread's whole runs of workload A, with one 128-byte field, on a store that does nothing. */
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
public class DriverBenchmark extends TimedBenchmark {
    private static final int OPERATIONS = 2_000_000;
    private static final Deployment NOTHING = (thread, window) -> new BlockingSession() {
        @Override
        protected Status execute(Operation operation) {
            return Status.OK;
        }
    };

    @Param({"zipfian", "exactzipfian"})
    public String distribution;

    @Benchmark
    @OperationsPerInvocation(OPERATIONS)
    public long operation() {
        Settings settings = Settings.empty()
                .with("recordcount", "10000000")
                .with("requestdistribution", distribution)
                .with("fieldcount", "1")
                .with("fieldlength", "128")
                .with("readproportion", "0.5")
                .with("updateproportion", "0.5");
        RunPlan plan = RunPlan.from(settings, RunPlan.Extent.from(settings, OPERATIONS));
        return Driver.run(
                        NOTHING, new CoreWorkload(settings).runPhase(), plan, Clock.SYSTEM, () -> false, progress -> {})
                .operations();
    }
}
