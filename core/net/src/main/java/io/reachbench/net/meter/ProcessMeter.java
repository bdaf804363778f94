package io.reachbench.net.meter;

import com.sun.management.OperatingSystemMXBean;
import io.reachbench.metrics.Metrics;
import java.io.File;
import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The work of this process that belongs to no role's thread. One role in each process reports it. */
public final class ProcessMeter {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final String UNWATCHED = "";

    private final Path process;
    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    /** A concurrent collector has a second bean for its cycles, which are not pauses. */
    private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> !collector.getName().endsWith("Cycles"))
            .toList();

    private final Map<String, String> counterOfTask = new HashMap<>();
    private final Map<String, Long> cpuOfTask = new HashMap<>();
    private final Map<String, Long> threadTotals = new LinkedHashMap<>();

    public ProcessMeter() {
        this(Path.of("/proc/self"));
    }

    ProcessMeter(Path process) {
        this.process = process;
        threadTotals.put(Metrics.JIT_NANOS.name(), 0L);
        threadTotals.put(Metrics.ENGINE_THREADS_CPU_NANOS.name(), 0L);
    }

    /** May be called from any thread. */
    public synchronized Map<String, Long> read() {
        Map<String, Long> totals = new LinkedHashMap<>();
        totals.put(Metrics.PROCESS_CPU_NANOS.name(), Math.max(0, system.getProcessCpuTime()));
        long pausedMillis = collectors.stream()
                .mapToLong(collector -> Math.max(0, collector.getCollectionTime()))
                .sum();
        totals.put(Metrics.GC_PAUSE_NANOS.name(), pausedMillis * NANOS_PER_MILLI);
        String[] tasks = new File(process.toFile(), "task").list();
        if (tasks == null) {
            CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
            if (compiler != null && compiler.isCompilationTimeMonitoringSupported()) {
                totals.put(Metrics.JIT_NANOS.name(), compiler.getTotalCompilationTime() * NANOS_PER_MILLI);
            }
        } else {
            addUpThreads(tasks);
            totals.putAll(threadTotals);
        }
        KernelFiles.numberAfter("\nwrite_bytes:", KernelFiles.read(process.resolve("io")))
                .ifPresent(bytes -> totals.put(Metrics.DISK_WRITTEN_BYTES.name(), bytes));
        return totals;
    }

    /** Adds growth and not totals, because the JVM ends compiler threads that it no longer needs. */
    private void addUpThreads(String[] tasks) {
        Set<String> alive = Set.copyOf(List.of(tasks));
        counterOfTask.keySet().retainAll(alive);
        cpuOfTask.keySet().retainAll(alive);
        for (String task : alive) {
            Path folder = process.resolve("task").resolve(task);
            String counter =
                    counterOfTask.computeIfAbsent(task, id -> counterFor(KernelFiles.read(folder.resolve("comm"))));
            if (!counter.equals(UNWATCHED)) {
                long before = cpuOfTask.getOrDefault(task, 0L);
                long now = KernelFiles.numberAfter("", KernelFiles.read(folder.resolve("schedstat")))
                        .orElse(before);
                cpuOfTask.put(task, now);
                threadTotals.merge(counter, now - before, Long::sum);
            }
        }
    }

    /** An engine's own threads are named after it, as in {@code rocksdb:low}. */
    private static String counterFor(String threadName) {
        if (threadName.contains("CompilerThre")) {
            return Metrics.JIT_NANOS.name();
        }
        return threadName.matches("[a-z]+:.*") ? Metrics.ENGINE_THREADS_CPU_NANOS.name() : UNWATCHED;
    }
}
