package io.reachbench.net.meter;

import io.reachbench.metrics.Metrics;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How some of this machine's CPUs have been used, by any process. Linux counts in hundredths of a second. */
public final class MachineMeter {
    private static final long NANOS_PER_TICK = 10_000_000;
    private static final int USER = 1;
    private static final int NICE = 2;
    private static final int SYSTEM = 3;
    private static final int IDLE = 4;
    private static final int IO_WAIT = 5;
    private static final int STEAL = 8;

    private MachineMeter() {}

    public static Map<String, Long> read(List<Integer> cpus) {
        return parse(KernelFiles.read(Path.of("/proc/stat")), cpus);
    }

    static Map<String, Long> parse(String stat, List<Integer> cpus) {
        Map<String, Long> totals = new LinkedHashMap<>();
        stat.lines()
                .takeWhile(line -> line.startsWith("cpu"))
                .map(line -> line.split(" ", -1))
                .filter(fields -> fields.length > STEAL && cpus.contains(cpuOf(fields)))
                .forEach(fields -> {
                    totals.put(Metrics.idleNanos(cpuOf(fields)).name(), nanos(fields, IDLE, IO_WAIT));
                    // Interrupts are left out: they are mostly our own packets.
                    totals.merge(
                            Metrics.MACHINE_USED_NANOS.name(), nanos(fields, USER, NICE, SYSTEM, STEAL), Long::sum);
                });
        return totals;
    }

    private static int cpuOf(String[] fields) {
        return (int) KernelFiles.numberAfter("cpu", fields[0]).orElse(-1);
    }

    private static long nanos(String[] fields, int... columns) {
        long ticks = 0;
        for (int column : columns) {
            ticks += KernelFiles.numberAfter("", fields[column]).orElse(0);
        }
        return ticks * NANOS_PER_TICK;
    }
}
