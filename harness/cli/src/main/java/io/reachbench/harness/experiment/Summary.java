package io.reachbench.harness.experiment;

import io.reachbench.harness.experiment.Gain.Withheld;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The figures of one point.
 *
 * @param bindings their names; gains are over the first
 */
public record Summary(List<String> bindings, List<SavedRun> runs) {
    /** Fewer operations leave the busiest server's share noticeably to chance. */
    public static final long ENOUGH_OPERATIONS = 1_000_000;

    public String baseline() {
        return bindings.get(0);
    }

    /** The binding's runs in that mode. An interrupted run counts only if it is the only one. */
    public Optional<Figures> figures(String binding, Mode mode) {
        List<SavedRun> all = runs.stream()
                .filter(run -> run.binding().equals(binding) && run.mode() == mode)
                .toList();
        List<SavedRun> whole = all.stream().filter(run -> !run.interrupted()).toList();
        return all.isEmpty() ? Optional.empty() : Optional.of(new Figures(whole.isEmpty() ? all : whole));
    }

    /** All that there are, by mode and then by binding. */
    public List<Figures> figures() {
        return Arrays.stream(Mode.values())
                .flatMap(mode -> bindings.stream().flatMap(binding -> figures(binding, mode).stream()))
                .toList();
    }

    /** The gain in throughput. */
    public Gain gain(String binding, Mode mode) {
        return compare(binding, mode, SavedRun::throughput, both -> {
            if (both.any(SavedRun::missedP99)) {
                return Optional.of(Withheld.MISSED_P99);
            }
            return both.any(run -> !run.saturated()) ? Optional.of(Withheld.NOT_SATURATED) : Optional.empty();
        });
    }

    /** The gain in operations for each request at the busiest server. */
    public Gain normalizedGain(String binding) {
        if (runs.stream()
                .anyMatch(run -> !run.partitioned()
                        && (run.binding().equals(binding) || run.binding().equals(baseline())))) {
            return Withheld.NOT_MEASURED;
        }
        return compare(binding, normalizedFrom(), run -> run.number("/normalizedThroughput"), both -> {
            if (both.any(run -> run.number("/answeredInPeriod") == 0)) {
                return Optional.of(Withheld.NOT_MEASURED);
            }
            return both.any(run -> !run.serverBound()) ? Optional.of(Withheld.NOT_SERVER_BOUND) : Optional.empty();
        });
    }

    /** Whether a normalized gain applies to any of the bindings. */
    public boolean hasNormalizedGains() {
        return bindings.stream().skip(1).anyMatch(binding -> normalizedGain(binding) != Withheld.NOT_MEASURED);
    }

    /** The runs that normalized gains are counted in: those without a cap, which do more operations, if there are any. */
    public Mode normalizedFrom() {
        return Stream.of(Mode.UNCAPPED, Mode.ROTATION)
                .filter(mode -> runs.stream().anyMatch(run -> run.mode() == mode))
                .findFirst()
                .orElse(Mode.CAPPED);
    }

    /** The operations in the shorter of the two runs that a normalized gain rests on. */
    public long normalizedOperations(String binding) {
        return Math.min(answered(baseline()), answered(binding));
    }

    private long answered(String binding) {
        return figures(binding, normalizedFrom())
                .map(figures -> (long) figures.median("/answeredInPeriod"))
                .orElse(0L);
    }

    /** Pairs the runs of one repeat, which were made one after the other and with one seed. */
    private Gain compare(
            String binding,
            Mode mode,
            ToDoubleFunction<SavedRun> figure,
            Function<Figures, Optional<Withheld>> objection) {
        List<SavedRun> base = figures(baseline(), mode).map(Figures::runs).orElse(List.of());
        List<SavedRun> other = figures(binding, mode).map(Figures::runs).orElse(List.of());
        Figures both = new Figures(Stream.concat(base.stream(), other.stream()).toList());
        double[] ratios = other.stream()
                .flatMapToDouble(run -> base.stream()
                        .filter(partner -> partner.repeat() == run.repeat())
                        .mapToDouble(partner -> figure.applyAsDouble(run) / figure.applyAsDouble(partner)))
                .toArray();
        if (ratios.length == 0) {
            return Withheld.NOT_MEASURED;
        } else if (both.any(SavedRun::interrupted)) {
            return Withheld.INTERRUPTED;
        } else if (both.any(run -> run.incomplete() || !run.failures().isEmpty())) {
            return Withheld.FAILED;
        }
        Optional<Withheld> withheld = objection.apply(both);
        if (withheld.isPresent()) {
            return withheld.get();
        }
        return Arrays.stream(ratios).allMatch(Double::isFinite)
                ? new Gain.Ratio(Estimate.of(ratios))
                : Withheld.NOT_MEASURED;
    }
}
