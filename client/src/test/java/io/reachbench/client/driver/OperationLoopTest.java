package io.reachbench.client.driver;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.reachbench.api.BlockingSession;
import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.measure.Timing;
import io.reachbench.client.workload.Action;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.Workload;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One thread's loop, on a clock that only the session moves. */
class OperationLoopTest {
    private static final long MILLI = 1_000_000;

    private long now;

    /** Serves one request a millisecond, in order of arrival. */
    private class Queue implements Session {
        final ArrayDeque<Operation> waiting = new ArrayDeque<>();
        final List<Long> arrivals = new ArrayList<>();
        Function<Operation, Status> store = operation -> Status.OK;
        int longest;

        @Override
        public void submit(Operation operation) {
            waiting.add(operation);
            arrivals.add(now);
            longest = Math.max(longest, waiting.size());
        }

        @Override
        public void poll(long maxWaitNanos) {
            now += waiting.isEmpty() ? maxWaitNanos : MILLI;
            if (!waiting.isEmpty()) {
                Operation operation = next();
                operation.complete(store.apply(operation));
            }
        }

        Operation next() {
            return waiting.remove();
        }

        @Override
        public void close() {}
    }

    @Test
    void countsExactlyTheOperationsIssuedAfterTheWarmUp() {
        Queue queue = new Queue();
        OutcomeTally tally = run(queue, 100, "window=8 warmup=50ms");
        assertThat(tally.operations().count(status -> true)).isEqualTo(100);
        assertThat(queue.arrivals.stream().filter(at -> at >= 50 * MILLI)).hasSize(100);
        assertThat(queue.longest).isEqualTo(8);
        assertThat(tally.operations().micros(action -> true, status -> true).getValueAtPercentile(50))
                .isBetween(8000L, 8008L);
    }

    @Test
    void aLongQueueDoesNotBiasThroughput() {
        OutcomeTally tally = run(new Queue(), 0, "window=500 warmup=1s maxexecutiontime=2");
        assertThat(tally.answeredInPeriod()).isEqualTo(2000);
        assertThat(tally.operations().count(Status::answered)).isEqualTo(2000);
    }

    @Test
    void theDrainEndsThoughTheSessionNeverAnswers() {
        Queue silent = new Queue() {
            @Override
            public void poll(long maxWaitNanos) {
                now += maxWaitNanos;
            }
        };
        OutcomeTally tally =
                run(silent, 0, "window=40 maxexecutiontime=1 drain=3s readproportion=0.5 updateproportion=0.5");
        assertThat(now).isEqualTo(4000 * MILLI);
        assertThat(tally.operations().count(Action.READ, Status.TIMEOUT)
                        + tally.operations().count(Action.UPDATE, Status.UNKNOWN))
                .isEqualTo(40);
    }

    @Test
    void aTargetSpacesOperationsEvenly() {
        Queue queue = new Queue();
        run(queue, 3, "window=8 target=2");
        assertThat(queue.arrivals).containsExactly(0L, 500 * MILLI, 1000 * MILLI);
    }

    @Test
    void aStallIsChargedToEveryOperationThatWasDueInIt() {
        Queue queue = new Queue();
        queue.store = operation -> {
            now += queue.arrivals.size() == 100 ? 1000 * MILLI : 0;
            return Status.OK;
        };
        OutcomeTally tally = run(queue, 0, "target=100 maxexecutiontime=10");
        assertThat(tally.operations().count(Status::answered)).isEqualTo(1000);
        assertThat(tally.micros(series -> series.timing() == Timing.OPERATION).getValueAtPercentile(95))
                .isEqualTo(1000);
        // The backlog shrinks by 9 ms with each operation, and 50 operations are slower than this one.
        assertThat(tally.micros(series -> series.timing().scheduled()).getValueAtPercentile(95))
                .isBetween(551_000L, 552_000L);
    }

    @Test
    void whatASlowStoreWasNeverSentIsCounted() {
        OutcomeTally even = run(new Queue(), 0, "target=3000 warmup=1s maxexecutiontime=2");
        assertThat(even.operations().count(status -> true)).isEqualTo(2000);
        assertThat(even.unsent()).isEqualTo(4000);
        now = 0;
        assertThat(run(new Queue(), 2500, "target=3000 maxexecutiontime=2").unsent())
                .isEqualTo(500);
        now = 0;
        assertThat(run(new Queue(), 0, "target=1e9 arrivals=poisson maxexecutiontime=2")
                        .unsent())
                .isBetween(1_999_900_000L, 2_000_100_000L);
    }

    @Test
    void poissonArrivalsHaveExponentialGaps() {
        Queue queue = new Queue();
        run(queue, 10_000, "target=10 arrivals=poisson window=8");
        List<Long> at = queue.arrivals;
        assertThat(at.get(9999) / 1e9).isBetween(960.0, 1040.0);
        // A share of 1/e of the gaps is longer than their mean.
        assertThat(IntStream.range(1, at.size())
                        .filter(i -> at.get(i) - at.get(i - 1) > 100 * MILLI)
                        .count())
                .isBetween(3480L, 3880L);
    }

    @Test
    void neitherWarmUpNorPacingChangesTheMeasuredOperations() {
        assertThat(lastKeys("window=4"))
                .isEqualTo(lastKeys("warmup=37ms"))
                .isEqualTo(lastKeys("target=50 arrivals=poisson"));
    }

    private List<String> lastKeys(String properties) {
        now = 0;
        List<String> keys = new ArrayList<>();
        Queue queue = new Queue();
        queue.store = operation -> {
            keys.add(operation.kind() + " " + operation.key());
            return Status.OK;
        };
        run(queue, 100, properties);
        return keys.subList(keys.size() - 100, keys.size());
    }

    @Test
    void readModifyWriteIsOneOperationOfTwoRequests() {
        OutcomeTally tally = run(new Queue(), 10, "readproportion=0 updateproportion=0 readmodifywriteproportion=1");
        assertThat(tally.operations().count(status -> true)).isEqualTo(10);
        assertThat(tally.operations()
                        .micros(Action.READ_MODIFY_WRITE::equals, Status::answered)
                        .getMinValue())
                .isEqualTo(2000);
        assertThat(tally.steps().count(Action.READ, Status.OK)).isEqualTo(10);
        assertThat(tally.steps().count(Action.UPDATE, Status.OK)).isEqualTo(10);
    }

    @Test
    void latestReadsNoInsertThatIsStillOutstanding() {
        SplittableRandom random = new SplittableRandom(3);
        Set<String> stored = new HashSet<>(Set.of("user0"));
        Queue shuffling = new Queue() {
            @Override
            Operation next() {
                for (int turns = random.nextInt(waiting.size()); turns > 0; turns--) {
                    waiting.add(waiting.remove());
                }
                return waiting.remove();
            }
        };
        Set<String> read = new HashSet<>();
        shuffling.store = operation -> {
            String key = operation.key().toString();
            (operation.kind() == Operation.Kind.INSERT ? stored : read).add(key);
            return stored.contains(key) ? Status.OK : Status.NOT_FOUND;
        };
        OutcomeTally tally = run(
                shuffling,
                5000,
                "window=64 recordcount=1 insertorder=ordered requestdistribution=latest updateproportion=0 insertproportion=1");
        assertThat(tally.operations().count(Status.OK::equals)).isEqualTo(5000);
        assertThat(read).hasSizeGreaterThan(500);
    }

    @Test
    void loadRepeatsAFailedInsertAfterItsPause() {
        Queue queue = new Queue();
        queue.store = operation -> queue.arrivals.size() < 3 ? Status.ERROR : Status.OK;
        Settings settings = DriverTest.settings("recordcount=1 core_workload_insertion_retry_limit=5");
        OutcomeTally tally = run(queue, 1, settings, new CoreWorkload(settings).loadPhase());
        assertThat(queue.arrivals).containsExactly(0L, 3001 * MILLI, 6002 * MILLI);
        assertThat(tally.operations().count(Action.INSERT, Status.OK)).isOne();
        assertThat(tally.steps().count(Action.INSERT, Status.ERROR)).isEqualTo(2);
    }

    @Test
    void anOperationAllocatesNothing() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long[] allocatedAt = new long[2];
        Session session = new BlockingSession() {
            private int done;

            @Override
            protected Status execute(Operation operation) {
                if (++done % 100_000 == 0) {
                    allocatedAt[done / 100_000 - 1] = threads.getCurrentThreadAllocatedBytes();
                }
                return Status.OK;
            }
        };
        run(session, 200_000, "requestdistribution=zipfian insertproportion=1 scanproportion=1 deleteproportion=1");
        assertThat(allocatedAt[1] - allocatedAt[0]).isBetween(0L, 50_000L);
    }

    private OutcomeTally run(Session session, long operations, String properties) {
        Settings settings = DriverTest.settings(properties);
        return run(session, operations, settings, new CoreWorkload(settings).runPhase());
    }

    private OutcomeTally run(Session session, long operations, Settings settings, Workload workload) {
        RunPlan plan = RunPlan.from(settings, RunPlan.Extent.from(settings, operations));
        TallyCollector collector = new TallyCollector();
        OperationLoop loop = new OperationLoop(session, workload, 1, plan, 0, () -> now, collector);
        loop.run(new RunPeriod(0, plan));
        loop.finish();
        return collector.total();
    }
}
