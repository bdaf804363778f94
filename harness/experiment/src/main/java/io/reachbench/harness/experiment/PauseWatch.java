package io.reachbench.harness.experiment;

import com.sun.management.OperatingSystemMXBean;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.net.Clock;
import io.reachbench.process.DaemonThreads;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Notices when this whole process does not run, as after Ctrl-Z or while its container is frozen. A thread that only
 * sleeps measures how late it wakes. Garbage collection stops that thread too, but is the process's own work.
 */
public final class PauseWatch implements AutoCloseable {
    private static final long TICK_NANOS = 100_000_000;

    /** Far longer than a busy scheduler keeps a sleeper waiting. */
    private static final long SHORTEST_NANOS = 1_000_000_000;

    /** The latest are kept, since the measured period comes after the warm-up. */
    private static final int MAX_PAUSES = 1000;

    private static final List<GarbageCollectorMXBean> COLLECTORS = ManagementFactory.getGarbageCollectorMXBeans();
    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    /** In milliseconds since 1970, as {@code TallyCollector} gives the start of its period. */
    private record Gap(long from, long to) {}

    private final Deque<Gap> gaps = new ArrayDeque<>();
    private long seenAt = Clock.SYSTEM.nanos();
    private long collecting = collectingNanos();
    private long working = workingNanos();
    private volatile boolean closed;

    private PauseWatch() {}

    public static PauseWatch start() {
        PauseWatch watch = new PauseWatch();
        DaemonThreads.start("pause-watch", watch::watch);
        return watch;
    }

    /** What to tell the user of a pause. */
    public static String describe(Duration paused) {
        return RunRecord.describePause((double) paused.toMillis() / 1e3);
    }

    /** How much of a period the process was stopped for. */
    public synchronized Duration within(long startMillis, long periodNanos) {
        // The caller may have woken first.
        recordGap();
        long endMillis = startMillis + periodNanos / 1_000_000;
        return Duration.ofMillis(gaps.stream()
                .mapToLong(gap -> Math.max(0, Math.min(gap.to(), endMillis) - Math.max(gap.from(), startMillis)))
                .sum());
    }

    @Override
    public void close() {
        closed = true;
    }

    private void watch() {
        while (!closed) {
            LockSupport.parkNanos(TICK_NANOS);
            recordGap();
        }
    }

    private synchronized void recordGap() {
        long collected = collectingNanos();
        long worked = workingNanos();
        long now = Clock.SYSTEM.nanos();
        // A stop that begins during a collection is in the collector's time, but uses no CPU.
        long stopped = now - seenAt - Math.min(collected - collecting, worked - working);
        if (stopped >= SHORTEST_NANOS + TICK_NANOS) {
            if (gaps.size() == MAX_PAUSES) {
                gaps.remove();
            }
            long millis = System.currentTimeMillis();
            gaps.add(new Gap(millis - stopped / 1_000_000, millis));
        }
        seenAt = now;
        collecting = collected;
        working = worked;
    }

    private static long collectingNanos() {
        long millis = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) {
            millis += Math.max(0, collector.getCollectionTime());
        }
        return millis * 1_000_000;
    }

    private static long workingNanos() {
        return SYSTEM.getProcessCpuTime();
    }
}
