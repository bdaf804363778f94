package io.reachbench.client.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.BlockingSession;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.workload.CoreWorkload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Runs on a virtual clock, which the driver's waits move only while a test says that its store is idle or stuck. */
class DriverTest {
    private static final long SECOND = 1_000_000_000;

    private final AtomicInteger closed = new AtomicInteger();
    private final AtomicLong now = new AtomicLong();
    private volatile BooleanSupplier timePasses = () -> false;
    private StartBarrier barrier = StartBarrier.NONE;

    private class Store implements Session {
        final AtomicLong requests = new AtomicLong(1000);

        @Override
        public void submit(Operation operation) {
            requests.incrementAndGet();
            operation.complete(Status.OK);
        }

        @Override
        public void poll(long maxWaitNanos) {}

        @Override
        public Map<String, Long> counters() {
            return Map.of("requests", requests.get());
        }

        @Override
        public void close() {
            closed.incrementAndGet();
        }
    }

    static Settings settings(String properties) {
        Settings settings = Settings.empty();
        for (String property : properties.split(" ", -1)) {
            int equals = property.indexOf('=');
            settings = settings.with(property.substring(0, equals), property.substring(equals + 1));
        }
        return settings;
    }

    @Test
    void threadsShareTheOperationsAndCountersShowTheirGrowth() {
        Measurement measured = run((thread, window) -> new Store(), 1001, "threadcount=3", () -> false);
        assertThat(measured.operations()).isEqualTo(1001);
        assertThat(measured.tally().answeredInPeriod()).isEqualTo(1001);
        assertThat(measured.growth().sessionTotals()).containsEntry("requests", 1001L);
        assertThat(measured.errors()).isEmpty();
        assertThat(closed).hasValue(3);
    }

    @Test
    void aThreadThatWaitsForTheOthersKeepsPollingItsSession() {
        CompletableFuture<Void> polledBeforeTheStart = new CompletableFuture<>();
        CompletableFuture<Void> polledAfterItsShare = new CompletableFuture<>();
        Session early = new Store() {
            @Override
            public void poll(long maxWaitNanos) {
                (requests.get() == 1000 ? polledBeforeTheStart : polledAfterItsShare).complete(null);
            }
        };
        Session late = new Store() {
            @Override
            public void submit(Operation operation) {
                polledAfterItsShare.orTimeout(20, TimeUnit.SECONDS).join();
                super.submit(operation);
            }
        };

        Measurement measured = run(
                (thread, window) -> {
                    if (thread == 1) {
                        polledBeforeTheStart.orTimeout(20, TimeUnit.SECONDS).join();
                    }
                    return thread == 0 ? early : late;
                },
                2,
                "threadcount=2",
                () -> false);

        assertThat(measured.errors()).isEmpty();
        assertThat(measured.operations()).isEqualTo(2);
    }

    @Test
    void aSeedRepeatsTheOperations() {
        assertThat(keys("seed=5")).isEqualTo(keys("seed=5")).isNotEqualTo(keys("seed=6"));
    }

    @Test
    void aPacedRunDoesNotReportMoreThanItsTarget() {
        AtomicInteger answered = new AtomicInteger();
        timePasses = () -> answered.get() == 3;
        Deployment paced = (thread, window) -> new Store() {
            @Override
            public void submit(Operation operation) {
                super.submit(operation);
                answered.incrementAndGet();
            }

            @Override
            public void poll(long maxWaitNanos) {
                // The threads take turns, so that the clock stops at each one's operation.
                if (answered.get() == thread) {
                    now.addAndGet(maxWaitNanos);
                }
            }
        };
        Measurement measured = run(paced, 3, "threadcount=3 target=20 giveup=0", () -> false);
        assertThat(measured.throughput()).isEqualTo(20);
    }

    @Test
    void aStopRequestEndsAnEndlessRunAndClosesItsSessions() {
        Store store = new Store();
        Measurement measured = run((thread, window) -> store, 0, "window=4", () -> store.requests.get() > 2000);
        assertThat(measured.interrupted()).isTrue();
        assertThat(measured.operations()).isEqualTo(store.requests.get() - 1000);
        assertThat(closed).hasValue(1);
    }

    @Test
    void aCallThatNeverReturnsDoesNotHoldUpTheRun() {
        Deployment hung = (thread, window) -> new BlockingSession() {
            @Override
            protected Status execute(Operation operation) throws InterruptedException {
                timePasses = () -> true;
                new CountDownLatch(1).await();
                return Status.OK;
            }
        };
        Measurement measured = run(hung, 10, "giveup=200ms", () -> false);
        assertThat(measured.operations()).isOne();
        assertThat(measured.failed()).isOne();
        assertThat(measured.errors()).anyMatch(error -> error.startsWith("gave up"));
    }

    @Test
    void aSessionThatThrowsStopsEveryThread() {
        Deployment broken = (thread, window) -> thread == 0
                ? new Store()
                : new Store() {
                    @Override
                    public void submit(Operation operation) {
                        throw new RunFailedException("the socket is gone");
                    }
                };
        Measurement measured = run(broken, 0, "threadcount=2", () -> false);
        assertThat(measured.errors()).containsExactly("a client thread failed: the socket is gone");
        assertThat(closed).hasValue(2);
    }

    @Test
    void aFailureToConnectClosesTheOtherSessions() {
        Deployment refusing = (thread, window) -> {
            if (thread == 1) {
                throw new RunFailedException("refused");
            }
            return new Store();
        };
        assertThatThrownBy(() -> run(refusing, 10, "threadcount=3", () -> false))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("refused");
        assertThat(closed).hasValue(2);
    }

    @Test
    void aSessionThatNeverOpensIsGivenUp() {
        CompletableFuture<Session> never = new CompletableFuture<>();
        timePasses = () -> true;
        assertThatThrownBy(() -> run((thread, window) -> never.join(), 10, "giveup=1h", () -> false))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining("had not returned after 3600.0 s");
        assertThat(now).hasValue(3600 * SECOND);
        never.cancel(false);
    }

    @Test
    void aSessionThatNeverClosesIsReportedAfterASecondAndThenGivenUp() {
        CompletableFuture<Void> never = new CompletableFuture<>();
        List<Long> slowAt = new ArrayList<>();
        barrier = new StartBarrier() {
            @Override
            public void closingIsSlow(Measurement soFar) {
                slowAt.add(now.get());
            }
        };
        Store store = new Store() {
            @Override
            public void close() {
                timePasses = () -> true;
                never.join();
            }
        };
        Measurement measured = run((thread, window) -> store, 10, "giveup=30s", () -> false);
        never.complete(null);
        assertThat(slowAt).containsExactly(SECOND);
        assertThat(now).hasValue(31 * SECOND);
        assertThat(measured.operations()).isEqualTo(10);
        assertThat(measured.errors()).singleElement().asString().startsWith("a session did not close cleanly");
    }

    private List<String> keys(String properties) {
        List<String> keys = new CopyOnWriteArrayList<>();
        Deployment recording = (thread, window) -> new Store() {
            @Override
            public void submit(Operation operation) {
                keys.add(operation.kind() + " " + operation.key());
                super.submit(operation);
            }
        };
        run(recording, 50, properties, () -> false);
        return keys;
    }

    private Measurement run(Deployment deployment, long operations, String properties, BooleanSupplier stop) {
        Settings settings = settings(properties);
        RunPlan plan = RunPlan.from(settings, RunPlan.Extent.from(settings, operations));
        Sleeper sleeper = nanos -> {
            now.addAndGet(timePasses.getAsBoolean() ? Math.max(0, nanos) : 0);
            // Gives the client threads a turn.
            LockSupport.parkNanos(timePasses.getAsBoolean() ? 0 : 100_000);
        };
        return new Driver(plan, now::get, sleeper, stop, progress -> {}, new TallyCollector(), reading -> {}, barrier)
                .run(deployment, new CoreWorkload(settings).runPhase());
    }
}
