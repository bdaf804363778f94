package io.reachbench.harness.analysis;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.server.ServerSettings;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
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
     * @param slots none for the default sizes and {@code cache.size}
     * @param options those that name the workload, for the advice
     */
    public static Analysis of(
            TopologyBinding cache, Settings given, List<Integer> slots, String options, Consumer<String> warnings) {
        if (slots.size() > 32 || slots.stream().anyMatch(size -> size < 1 || size > Analyzer.MAX_SLOTS)) {
            throw new BadInputException("--slots: expected up to 32 sizes from 1 to " + Analyzer.MAX_SLOTS);
        }
        boolean trace = TraceWorkload.isNamedIn(given);
        long count = given.get(WorkloadSettings.OPERATION_COUNT);
        boolean lengthened =
                !trace && (count == 0 || (count == PLACEHOLDER_OPERATIONS && !options.contains("operationcount=")));
        Settings settings = lengthened
                ? given.with(WorkloadSettings.OPERATION_COUNT.name(), Long.toString(DEFAULT_OPERATIONS))
                : given;
        WorkloadSource workload = TraceWorkload.orCore(settings, warnings);
        workload.checkRunPhase();
        workload.warn(warnings);

        ToIntFunction<String> property = name -> (Integer) settings.get(cache.settings().stream()
                .filter(setting -> setting.name().equals(name))
                .findFirst()
                .orElseThrow());
        Analysis.Rack rack = new Analysis.Rack(
                settings.get(ServerSettings.SERVERS),
                property.applyAsInt("cache.valuebytes"),
                property.applyAsInt("cache.keybytes"),
                property.applyAsInt("cache.sample") * property.applyAsInt("cache.threshold") + 1);
        Stream<Integer> sizes = slots.isEmpty()
                ? Stream.concat(DEFAULT_SIZES.stream(), Stream.of(Math.max(1, property.applyAsInt("cache.size"))))
                : slots.stream();
        Analyzer analyzer = new Analyzer(
                rack,
                cache.topology(settings, workload).serverOfKey(),
                workload.fieldNames().size() == 1,
                sizes.mapToInt(Integer::intValue).toArray());
        long seed = settings.get(DriverSettings.SEED).orElse(0L);
        workload.forEachRequest(seed, analyzer);
        Analysis analysis = analyzer.finish(
                workload.summary(), seed, trace ? List.of() : workload.hottestKeys(analyzer.largestSize()));
        return analysis.withAdvice(Advice.of(analysis, trace, options));
    }
}
