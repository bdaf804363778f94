package io.reachbench.net.meter;

import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How Linux's scheduler has divided one thread's time: running, ready but kept from a CPU, and asleep. */
public final class ThreadMeter {
    private final @Nullable Path task;
    private final Clock clock;
    private final Map<String, Long> totals = new LinkedHashMap<>();

    ThreadMeter(@Nullable Path task, Clock clock) {
        this.task = task;
        this.clock = clock;
    }

    public static ThreadMeter ofThisThread() {
        try {
            return new ThreadMeter(Path.of("/proc/thread-self").toRealPath(), Clock.SYSTEM);
        } catch (IOException notLinux) {
            return new ThreadMeter(null, Clock.SYSTEM);
        }
    }

    /** May be called from any thread. Once the metered thread has ended, it gives the last reading. */
    public synchronized Map<String, Long> read() {
        if (task != null) {
            String times = KernelFiles.read(task.resolve("schedstat"));
            KernelFiles.numberAfter("", times).ifPresent(cpu -> {
                long queued = KernelFiles.numberAfter(" ", times).orElse(0);
                totals.put(Metrics.THREAD_CPU_NANOS.name(), cpu);
                totals.put(Metrics.THREAD_RUN_QUEUE_NANOS.name(), queued);
                // The kernel adds to the other two only now and then, so the remainder could briefly fall.
                totals.merge(Metrics.THREAD_SLEEP_NANOS.name(), clock.nanos() - cpu - queued, Math::max);
            });
            KernelFiles.numberAfter("nonvoluntary_ctxt_switches:", KernelFiles.read(task.resolve("status")))
                    .ifPresent(count -> totals.put(Metrics.THREAD_PREEMPTIONS.name(), count));
        }
        return new LinkedHashMap<>(totals);
    }
}
