package io.reachbench.harness.verify;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.sim.ScenarioFactory.Scale;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs schedules with consecutive seeds, on every core, until one fails. */
public final class Verification {
    /** A schedule that failed. Running its seed alone, with the same settings, fails in the same way. */
    public record Failure(long seed, String setup, String report) {}

    /**
     * What the schedules showed.
     *
     * @param failure that of the lowest seed
     * @param unreached the branches of the program that no schedule took, each with its place
     * @param warnings what was left unchecked, and why
     */
    public record Result(Coverage coverage, Optional<Failure> failure, List<String> unreached, List<String> warnings) {}

    /** So many consecutive seeds, from any first, include one long schedule of each kind. */
    public static final int ROUND = 2000;

    /** The heap that a wide schedule may need. Many cores would otherwise run more at once than fit. */
    private static final long WIDE_HEAP_BYTES = 400L << 20;

    private static final int FRAMES_SHOWN = 4;

    private Verification() {}

    /** {@code goOn} is told, from any thread, how many schedules have begun, and returns false to stop early. */
    public static Result run(
            TopologyBinding binding, Settings settings, long firstSeed, long schedules, LongPredicate goOn) {
        ScenarioFactory system = binding.scenarios(settings, ScheduleKeys.many())
                .orElseThrow(() -> new BadInputException(
                        binding.name() + " cannot run in the simulation, so it needs --live: ycsb verify "
                                + binding.name() + " --live"));
        Coverage coverage = new Coverage();
        Semaphore roomForWide = new Semaphore((int)
                Math.max(1, Math.min(Runtime.getRuntime().maxMemory() / WIDE_HEAP_BYTES, Integer.MAX_VALUE)));
        AtomicLong begun = new AtomicLong();
        ConcurrentSkipListMap<Long, Failure> failures = new ConcurrentSkipListMap<>();
        IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .parallel()
                .forEach(thread -> {
                    while (failures.isEmpty() && goOn.test(Math.min(begun.get(), schedules))) {
                        long index = begun.getAndIncrement();
                        if (index >= schedules) {
                            return;
                        }
                        long seed = firstSeed + index;
                        Scale scale = scaleOf(seed);
                        if (scale == Scale.WIDE) {
                            roomForWide.acquireUninterruptibly();
                        }
                        try {
                            Schedule schedule = scale == Scale.SHORT
                                    ? new ShortSchedule(seed, system)
                                    : new LongSchedule(seed, system, scale);
                            attempt(schedule)
                                    .ifPresent(report ->
                                            failures.put(index, new Failure(seed, schedule.describe(), report)));
                            coverage.add(schedule.coverage);
                        } finally {
                            if (scale == Scale.WIDE) {
                                roomForWide.release();
                            }
                        }
                    }
                });
        return new Result(coverage, failures.values().stream().findFirst(), system.unreached(), system.warnings());
    }

    private static Scale scaleOf(long seed) {
        return switch (Math.floorMod(seed, ROUND)) {
            case 0 -> Scale.WIDE;
            case ROUND / 2 -> Scale.DEEP;
            default -> Scale.SHORT;
        };
    }

    private static Optional<String> attempt(Schedule schedule) {
        try {
            return schedule.run();
        } catch (BadInputException e) {
            throw e;
        } catch (RuntimeException e) {
            return Optional.of("A role threw " + e
                    + Arrays.stream(e.getStackTrace())
                            .limit(FRAMES_SHOWN)
                            .map(frame -> "\n  in " + frame)
                            .collect(Collectors.joining()));
        }
    }
}
