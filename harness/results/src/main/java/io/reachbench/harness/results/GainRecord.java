package io.reachbench.harness.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One binding's gains at one point in {@code results.json}. Each is either a number with its marks, or null with the
 * reason.
 */
public record GainRecord(
        @Nullable Point point,
        @Required String binding,
        String baseline,
        @Nullable Double uncapped,
        @OmittedIfNull @Nullable RunMark uncappedWithheld,
        @OmittedIfNull @Nullable List<RunMark> uncappedMarks,
        @Nullable Double capped,
        @OmittedIfNull @Nullable RunMark cappedWithheld,
        @OmittedIfNull @Nullable List<RunMark> cappedMarks,
        @Nullable Double rotation,
        @OmittedIfNull @Nullable RunMark rotationWithheld,
        @OmittedIfNull @Nullable List<RunMark> rotationMarks,
        @Nullable Double normalized,
        @OmittedIfNull @Nullable RunMark normalizedWithheld,
        @OmittedIfNull @Nullable List<RunMark> normalizedMarks,
        @Nullable RunMode normalizedFrom,
        long normalizedOperations,
        @Nullable Double simulated,
        @OmittedIfNull @Nullable RunMark simulatedWithheld,
        @OmittedIfNull @Nullable List<RunMark> simulatedMarks) {
    /** One for each binding but the baseline. */
    static List<GainRecord> of(Point point, Summary summary) {
        return summary.compared().stream()
                .map(binding -> of(point, summary, binding))
                .toList();
    }

    private static GainRecord of(Point point, Summary summary, String binding) {
        Gain uncapped = summary.gain(binding, RunMode.UNCAPPED);
        Gain capped = summary.gain(binding, RunMode.CAPPED);
        Gain rotation = summary.gain(binding, RunMode.ROTATION);
        Gain simulated = summary.gain(binding, RunMode.SIMULATED);
        Gain normalized = summary.normalizedGain(binding);
        return new GainRecord(
                point,
                binding,
                summary.baseline(),
                uncapped.median(),
                uncapped.withheld(),
                marks(uncapped),
                capped.median(),
                capped.withheld(),
                marks(capped),
                rotation.median(),
                rotation.withheld(),
                marks(rotation),
                normalized.median(),
                normalized.withheld(),
                marks(normalized),
                summary.normalizedFrom(binding),
                summary.normalizedOperations(binding),
                simulated.median(),
                simulated.withheld(),
                marks(simulated));
    }

    @Nullable
    RunMark withheld(RunMode mode) {
        return switch (mode) {
            case UNCAPPED -> uncappedWithheld;
            case CAPPED -> cappedWithheld;
            case ROTATION -> rotationWithheld;
            case SIMULATED -> simulatedWithheld;
        };
    }

    private static @Nullable List<RunMark> marks(Gain gain) {
        return gain.withheld() == null ? gain.marks() : null;
    }
}
