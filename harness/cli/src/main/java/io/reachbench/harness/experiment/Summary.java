package io.reachbench.harness.experiment;

import io.reachbench.harness.experiment.Gain.Withheld;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The figures of a comparison.
 *
 * @param bindings their names; gains are over the first
 */
public record Summary(List<String> bindings, List<RunResult> runs) {
    /** Fewer operations leave the busiest server's share noticeably to chance. */
    public static final long ENOUGH_OPERATIONS = 1_000_000;

    public String baseline() {
        return bindings.get(0);
    }

    /** The binding's runs in that mode. An interrupted run counts only if it is the only one. */
    public Optional<Figures> figures(String binding, Mode mode) {
        List<RunResult> all = runs.stream()
                .filter(run -> run.binding().equals(binding) && run.mode() == mode)
                .toList();
        List<RunResult> whole =
                all.stream().filter(run -> !run.measured().interrupted()).toList();
        return all.isEmpty() ? Optional.empty() : Optional.of(new Figures(whole.isEmpty() ? all : whole));
    }

    /** The gain in throughput. */
    public Gain gain(String binding, Mode mode) {
        return compare(binding, mode, (base, other) -> {
            if (mode == Mode.CAPPED && !(base.all(RunResult::saturated) && other.all(RunResult::saturated))) {
                return Withheld.NOT_SATURATED;
            }
            return base.throughput() == 0
                    ? Withheld.NOT_MEASURED
                    : new Gain.Ratio(other.throughput() / base.throughput());
        });
    }

    /** The gain in operations for each request at the busiest server. */
    public Gain normalizedGain(String binding) {
        return compare(binding, normalizedFrom(), (base, other) -> {
            if (!base.hasServers() || !other.hasServers()) {
                return Withheld.NOT_MEASURED;
            }
            return base.all(RunResult::serverBound) && other.all(RunResult::serverBound)
                    ? new Gain.Ratio(base.busiestShare() / other.busiestShare())
                    : Withheld.NOT_SERVER_BOUND;
        });
    }

    /** The runs that normalized gains are counted in: the uncapped ones, which do more operations, if there are any. */
    public Mode normalizedFrom() {
        return runs.stream().anyMatch(run -> run.mode() == Mode.UNCAPPED) ? Mode.UNCAPPED : Mode.CAPPED;
    }

    /** The operations in the shorter of the two runs that a normalized gain rests on. */
    public long normalizedOperations(String binding) {
        return Math.min(answered(baseline()), answered(binding));
    }

    private long answered(String binding) {
        return figures(binding, normalizedFrom())
                .map(figures -> (long) figures.answeredOperations())
                .orElse(0L);
    }

    private Gain compare(String binding, Mode mode, BiFunction<Figures, Figures, Gain> ratio) {
        Optional<Figures> base = figures(baseline(), mode);
        Optional<Figures> other = figures(binding, mode);
        if (base.isEmpty() || other.isEmpty()) {
            return Withheld.NOT_MEASURED;
        }
        List<Figures> both = List.of(base.get(), other.get());
        if (!both.stream()
                .allMatch(figures -> figures.all(run -> !run.measured().interrupted()))) {
            return Withheld.INTERRUPTED;
        }
        if (!both.stream().allMatch(figures -> figures.all(run -> run.failures().isEmpty()))) {
            return Withheld.FAILED;
        }
        return ratio.apply(base.get(), other.get());
    }
}
