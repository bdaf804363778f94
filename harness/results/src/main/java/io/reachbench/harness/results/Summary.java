package io.reachbench.harness.results;

import static io.reachbench.harness.results.MachineDescription.processorOf;

import io.reachbench.harness.results.RunMark.Subject;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The figures of one point.
 *
 * @param bindings their names; gains are over the first
 * @param saved the gains that a file of release 0.2.0 holds for the point, and otherwise empty. What that release
 *     withheld stays withheld, and only the runs give the rest marks
 */
public record Summary(List<String> bindings, List<RunRecord> runs, List<GainRecord> saved) {
    /** Fewer operations leave the busiest server's share noticeably to chance. */
    public static final long ENOUGH_OPERATIONS = 1_000_000;

    public String baseline() {
        return bindings.get(0);
    }

    /** All bindings but the baseline. */
    public List<String> compared() {
        return bindings.stream().skip(1).toList();
    }

    /** The binding's runs in that mode.  */
    public Optional<Figures> figures(String binding, RunMode mode) {
        List<RunRecord> all = runs.stream()
                .filter(run -> run.binding().equals(binding) && run.mode() == mode)
                .toList();
        return all.isEmpty() ? Optional.empty() : Optional.of(new Figures(all));
    }

    /** All that there are, by mode and then by binding. */
    public List<Figures> figures() {
        return Arrays.stream(RunMode.values())
                .flatMap(mode -> bindings.stream().flatMap(binding -> figures(binding, mode).stream()))
                .toList();
    }

    /** The gain in throughput. */
    public Gain gain(String binding, RunMode mode) {
        return saved(binding)
                .map(gains -> gains.withheld(mode))
                .map(Gain::withheld)
                .orElseGet(() -> compare(binding, mode, Subject.TIMED_GAIN, RunRecord::rawThroughput));
    }

    /** The gain in operations for each request at the busiest server. */
    public Gain normalizedGain(String binding) {
        List<String> pair = List.of(baseline(), binding);
        boolean applies = runs.stream().allMatch(run -> run.partitioned() || !pair.contains(run.binding()));
        return saved(binding)
                .map(GainRecord::normalizedWithheld)
                .map(Gain::withheld)
                .orElseGet(() -> applies ? normalizedGain(binding, normalizedFrom(binding)) : Gain.NOT_MEASURED);
    }

    /** Whether a normalized gain applies to any of the bindings. */
    public boolean hasNormalizedGains() {
        return compared().stream().anyMatch(binding -> !normalizedGain(binding).equals(Gain.NOT_MEASURED));
    }

    /** The runs that a normalized gain is counted in: the longest of those that can be compared at all, and real ones first. */
    public RunMode normalizedFrom(String binding) {
        // Release 0.2.0 chose them by another rule.
        return saved(binding)
                .map(GainRecord::normalizedFrom)
                .orElseGet(() -> Arrays.stream(RunMode.values())
                        .filter(this::has)
                        .max(Comparator.comparing((RunMode mode) -> comparable(binding, mode))
                                .thenComparing(mode -> mode != RunMode.SIMULATED)
                                .thenComparingLong(mode -> operations(binding, mode)))
                        .orElse(RunMode.CAPPED));
    }

    /** Whether any run was made in that mode. */
    public boolean has(RunMode mode) {
        return runs.stream().anyMatch(run -> run.mode() == mode);
    }

    private Optional<GainRecord> saved(String binding) {
        return saved.stream().filter(gains -> gains.binding().equals(binding)).findFirst();
    }

    private boolean comparable(String binding, RunMode mode) {
        RunMark why = normalizedGain(binding, mode).withheld();
        return why == null || !why.withholds(Subject.TIMED_GAIN);
    }

    /** The operations in the shorter of the two runs that a normalized gain rests on. */
    public long normalizedOperations(String binding) {
        return operations(binding, normalizedFrom(binding));
    }

    private Gain normalizedGain(String binding, RunMode mode) {
        return compare(binding, mode, Subject.NORMALIZED_GAIN, Summary::normalized);
    }

    /** The gain in throughput of each repeat, whether or not the gain is withheld. */
    public double[] gains(String binding, RunMode mode) {
        return ratios(pairs(binding, mode), RunRecord::rawThroughput);
    }

    /** The same for the normalized gain. */
    public double[] normalizedGains(String binding) {
        return ratios(pairs(binding, normalizedFrom(binding)), Summary::normalized);
    }

    private static double normalized(RunRecord run) {
        return Objects.requireNonNullElse(run.normalizedThroughput(), 0.0);
    }

    /** The runs of one repeat, which were made one after the other and with one seed. */
    private record RunPair(RunRecord run, RunRecord base) {}

    private List<RunPair> pairs(String binding, RunMode mode) {
        List<RunRecord> bases = runs(baseline(), mode);
        return runs(binding, mode).stream()
                .flatMap(run -> bases.stream()
                        .filter(base -> base.repeat() == run.repeat())
                        .map(base -> new RunPair(run, base)))
                .toList();
    }

    private List<RunRecord> runs(String binding, RunMode mode) {
        return figures(binding, mode).map(Figures::runs).orElse(List.of());
    }

    private static double[] ratios(List<RunPair> pairs, ToDoubleFunction<RunRecord> figure) {
        return pairs.stream()
                .mapToDouble(pair -> figure.applyAsDouble(pair.run()) / figure.applyAsDouble(pair.base()))
                .toArray();
    }

    private long operations(String binding, RunMode mode) {
        return Stream.of(baseline(), binding)
                .mapToLong(each -> figures(each, mode)
                        .map(figures -> (long) figures.median(RunRecord::answeredInPeriod))
                        .orElse(0L))
                .min()
                .orElse(0);
    }

    private Gain compare(String binding, RunMode mode, Subject subject, ToDoubleFunction<RunRecord> figure) {
        List<RunRecord> base = runs(baseline(), mode);
        List<RunRecord> other = runs(binding, mode);
        if (base.isEmpty() || other.isEmpty()) {
            return Gain.NOT_MEASURED;
        }
        Set<RunMark> marks = EnumSet.noneOf(RunMark.class);
        Figures.marksOf(Stream.concat(base.stream(), other.stream()).toList()).forEach(marks::add);
        if (saved.isEmpty() && operations(binding, mode) < ENOUGH_OPERATIONS) {
            marks.add(RunMark.FEW_OPERATIONS);
        }
        List<RunPair> pairs = pairs(binding, mode);
        for (RunPair pair : pairs) {
            if (!processorOf(pair.run().machine())
                    .equals(processorOf(pair.base().machine()))) {
                marks.add(RunMark.OTHER_MACHINE);
            }
            // A simulation gives each binding a window that saturates it, and withholds the gain if none does.
            if (mode != RunMode.SIMULATED
                    && pair.run().plan().outstanding() != pair.base().plan().outstanding()) {
                marks.add(RunMark.WINDOWS_DIFFER);
            }
        }
        Optional<RunMark> reason =
                marks.stream().filter(mark -> mark.withholds(subject)).findFirst();
        if (reason.isPresent()) {
            return Gain.withheld(reason.get());
        }
        double[] ratios = ratios(pairs, figure);
        marks.removeIf(mark -> !mark.concerns(subject));
        return ratios.length > 0 && Arrays.stream(ratios).allMatch(Double::isFinite)
                ? Gain.of(Estimate.of(ratios), List.copyOf(marks))
                : Gain.NOT_MEASURED;
    }
}
