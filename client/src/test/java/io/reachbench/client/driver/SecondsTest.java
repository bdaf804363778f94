package io.reachbench.client.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.BlockingSession;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.workload.CoreWorkload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The collector has each second's times, and no others, when that second is read. The store moves the clock. */
class SecondsTest {
    private static final long SECOND = 1_000_000_000;

    /**
     * Each list is of operations' lengths in milliseconds, with a bar before the first one that ends in a later second.
     */
    @ParameterizedTest
    @ValueSource(strings = {"300 300 300 | 300 300 300 | 300", "1 1 1 1 1 | 1200 1 | 900", "990 | 200 20 20 700 | 900"})
    void aBlockedThreadsTimesAreInTheirOwnSecond(String lengths) {
        List<Long> millis = new ArrayList<>();
        List<Long> expected = new ArrayList<>();
        for (String second : lengths.split(" \\| ", -1)) {
            List<String> words = List.of(second.split(" ", -1));
            words.forEach(word -> millis.add(Long.parseLong(word)));
            expected.add((long) words.size());
        }
        AtomicLong now = new AtomicLong();
        List<CountDownLatch> read = List.of(new CountDownLatch(1), new CountDownLatch(1));
        Deployment slow = (thread, window) -> new BlockingSession() {
            private int next;

            @Override
            protected Status execute(Operation operation) throws InterruptedException {
                long end = now.get() + millis.get(next++) * 1_000_000;
                if (end / SECOND > now.get() / SECOND) {
                    // The operation is still under way when the second is read.
                    now.set(Math.max(end / SECOND * SECOND + SECOND / 10, now.get()));
                    read.get((int) (end / SECOND - 1)).await();
                }
                now.set(Math.max(end, now.get()));
                return Status.OK;
            }
        };
        TallyCollector collector = new TallyCollector();
        Supplier<OutcomeTally> reader = collector.reader();
        List<Long> counts = new ArrayList<>();
        Settings settings = DriverTest.settings("recordcount=9");
        new Driver(
                        RunPlan.from(settings, RunPlan.Extent.from(settings, millis.size())),
                        now::get,
                        nanos -> LockSupport.parkNanos(100_000),
                        () -> false,
                        progress -> {
                            int second = counts.size();
                            if (progress.last()
                                    || (second < read.size()
                                            && progress.elapsedNanos() >= (second + 1) * SECOND + SECOND / 10)) {
                                counts.add(reader.get().operations().count(status -> true));
                                read.stream().skip(second).limit(1).forEach(CountDownLatch::countDown);
                            }
                        },
                        collector,
                        reading -> {},
                        StartBarrier.NONE)
                .run(slow, new CoreWorkload(settings).runPhase());
        assertThat(counts).isEqualTo(expected);
    }
}
