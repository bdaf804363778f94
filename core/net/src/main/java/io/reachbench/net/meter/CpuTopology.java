package io.reachbench.net.meter;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Some CPUs, grouped by the physical core whose hyperthreads they are.
 *
 * @param quota how many of them can be busy at once. A container may allow fewer than it shows
 */
public record CpuTopology(List<List<Integer>> cores, int quota) {
    /** Those that this process may use. */
    public static final CpuTopology HERE = read(Path.of("/sys/devices/system/cpu"), Cpus.allowed(), Cpus.QUOTA);

    /** A CPU of which the kernel says nothing counts as a core of its own. */
    public static CpuTopology read(Path cpuDirectory, List<Integer> allowed, int quota) {
        Map<String, List<Integer>> cores = new LinkedHashMap<>();
        for (int cpu : allowed) {
            String siblings = KernelFiles.read(cpuDirectory.resolve("cpu" + cpu + "/topology/thread_siblings_list"));
            cores.computeIfAbsent(siblings.isEmpty() ? "" + cpu : siblings, core -> new ArrayList<>())
                    .add(cpu);
        }
        return new CpuTopology(cores.values().stream().map(List::copyOf).toList(), quota);
    }

    /**
     * One CPU of each core, and second hyperthreads only as far as it takes to have {@code needed}. All within the
     * quota.
     */
    public List<Integer> choose(int needed) {
        int depth = cores.stream().mapToInt(List::size).max().orElse(0);
        return IntStream.range(0, depth)
                .boxed()
                .flatMap(thread ->
                        cores.stream().filter(core -> core.size() > thread).map(core -> core.get(thread)))
                .limit(Math.min(Math.max(needed, cores.size()), quota))
                .toList();
    }

    /** Without the cores that have any of these CPUs. */
    public CpuTopology withoutCoresOf(Collection<Integer> cpus) {
        return new CpuTopology(
                cores.stream().filter(core -> Collections.disjoint(core, cpus)).toList(), quota);
    }

    /** What is left once these CPUs are busy. Their cores' other hyperthreads are left only if no whole core is. */
    public CpuTopology after(Collection<Integer> busy) {
        List<List<Integer>> whole = withoutCoresOf(busy).cores;
        List<List<Integer>> partial = cores.stream()
                .map(core -> core.stream().filter(cpu -> !busy.contains(cpu)).toList())
                .filter(core -> !core.isEmpty())
                .toList();
        return new CpuTopology(whole.isEmpty() ? partial : whole, Math.max(1, quota - busy.size()));
    }

    /** These CPUs, and the others of their cores. */
    public List<Integer> withSiblings(Collection<Integer> cpus) {
        return cores.stream()
                .filter(core -> !Collections.disjoint(core, cpus))
                .flatMap(List::stream)
                .sorted()
                .toList();
    }

    public List<Integer> cpus() {
        return cores.stream().flatMap(List::stream).sorted().toList();
    }
}
