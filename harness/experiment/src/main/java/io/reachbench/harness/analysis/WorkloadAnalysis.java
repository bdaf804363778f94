package io.reachbench.harness.analysis;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.topology.CacheLimits;
import io.reachbench.runtime.topology.Topology;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Analyzes the workload that some settings describe, for the rack that they describe. */
public final class WorkloadAnalysis {
    private static final List<Integer> DEFAULT_SIZES = List.of(10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000);

    /** For a drawn workload that gives no count, or YCSB's placeholder of 1,000. */
    private static final long DEFAULT_OPERATIONS = 2_000_000;

    private static final long PLACEHOLDER_OPERATIONS = 1000;

    private WorkloadAnalysis() {}

    /**
     * @param cache the binding whose servers and slots are assumed
     * @param countGiven whether {@code operationcount} is the user's own choice, and not a file's
     * @param slots none for the default sizes and {@code cache.size}
     * @param options those that name the workload, for the advice
     */
    public static Analysis of(
            TopologyBinding cache,
            Settings given,
            boolean countGiven,
            List<Integer> slots,
            String options,
            Consumer<String> warnings) {
        if (slots.size() > 32 || slots.stream().anyMatch(size -> size < 1 || size > Analyzer.MAX_SLOTS)) {
            throw new BadInputException("--slots: expected up to 32 sizes from 1 to " + Analyzer.MAX_SLOTS);
        }
        boolean trace = TraceWorkload.isNamedIn(given);
        long count = given.get(WorkloadSettings.OPERATION_COUNT);
        boolean lengthened = !trace && (count == 0 || (count == PLACEHOLDER_OPERATIONS && !countGiven));
        Settings settings = lengthened
                ? given.with(WorkloadSettings.OPERATION_COUNT.name(), Long.toString(DEFAULT_OPERATIONS))
                : given;
        WorkloadSource workload = TraceWorkload.orCore(settings, warnings);
        workload.checkRunPhase();
        workload.warn(warnings);

        Topology topology = cache.topology(settings, workload);
        CacheLimits limits = topology.cache().orElseThrow();
        Analysis.Rack rack = new Analysis.Rack(
                topology.storage().servers(), limits.slotBytes(), limits.keyBytes(), limits.requestsToAdmit());
        Stream<Integer> sizes = slots.isEmpty()
                ? Stream.concat(DEFAULT_SIZES.stream(), Stream.of(Math.max(1, limits.slots())))
                : slots.stream();
        Analyzer analyzer = new Analyzer(
                rack,
                topology.serverOfKey(),
                workload.fieldNames().size() == 1,
                sizes.mapToInt(Integer::intValue).toArray());
        long seed = settings.get(DriverSettings.SEED).orElse(0L);
        workload.forEachRequest(seed, analyzer);
        Analysis analysis = analyzer.finish(
                workload.summary(), seed, trace ? List.of() : workload.hottestKeys(analyzer.largestSize()));
        return analysis.withAdvice(Advice.of(analysis, trace, options));
    }
}
