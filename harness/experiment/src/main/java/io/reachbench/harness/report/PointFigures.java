package io.reachbench.harness.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.Summary;
import io.reachbench.harness.results.Gain;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@code results.json} that is worked out from the runs: {@code points} and {@code gains}. */
final class PointFigures {
    private PointFigures() {}

    static void addTo(ObjectNode root, Results results) {
        root.putPOJO("varied", results.varied());
        ArrayNode gains = root.putArray("gains");
        ArrayNode points = root.putArray("points");
        for (Point point : results.points()) {
            Summary summary = results.summary(point);
            ArrayNode figures = points.addObject()
                    .putPOJO("point", point.values())
                    .put("label", point.label())
                    .put("error", results.error(point).orElse(null))
                    .putArray("figures");
            summary.figures().forEach(each -> figures(figures.addObject(), summary, each));
            List<String> others =
                    summary.bindings().subList(1, summary.bindings().size());
            others.forEach(binding -> gains(gains.addObject().putPOJO("point", point.values()), summary, binding));
        }
    }

    private static void figures(ObjectNode json, Summary summary, Figures figures) {
        String binding = figures.first().binding();
        RunMode mode = figures.first().mode();
        boolean baseline = binding.equals(summary.baseline());
        Gain gain = summary.gain(binding, mode);
        Gain normalized = summary.normalizedGain(binding);
        json.put("binding", binding).put("mode", mode.toString());
        medians(json, figures);
        json.putPOJO("gain", !baseline && gain instanceof Gain.Ratio ratio ? ratio.estimate() : null)
                .put("gainWithheld", baseline ? null : withheld(gain))
                .putPOJO("gainMarks", baseline ? List.of() : marks(gain))
                .put("normalizedGain", baseline ? null : value(normalized))
                .putPOJO("normalizedMarks", baseline ? List.of() : marks(normalized));
    }

    private static void medians(ObjectNode json, Figures figures) {
        json.put("repeats", figures.runs().size())
                .put("withheld", figures.withheld().map(RunMark::id).orElse(null))
                .putPOJO("marks", ids(figures.marks()));
        if (figures.withheld().isPresent()) {
            List.of("throughput", "p50", "p99", "hitRatio").forEach(json::putNull);
            return;
        }
        json.putPOJO("throughput", figures.throughput()).put("hitRatio", figures.median("/hitRatio"));
        // From the schedule if there was one, or the wait to be issued would be hidden.
        String latency = figures.first().paced() ? "/intendedLatencyMicros/" : "/latencyMicros/";
        json.put("p50", figures.median(latency + "p50")).put("p99", figures.median(latency + "p99"));
    }

    private static void gains(ObjectNode json, Summary summary, String binding) {
        json.put("binding", binding).put("baseline", summary.baseline());
        for (RunMode mode : RunMode.values()) {
            gain(json, mode.toString(), summary.gain(binding, mode));
        }
        gain(json, "normalized", summary.normalizedGain(binding));
        json.put("normalizedFrom", summary.normalizedFrom(binding).toString())
                .put("normalizedOperations", summary.normalizedOperations(binding));
    }

    private static void gain(ObjectNode json, String name, Gain gain) {
        json.put(name, value(gain));
        if (gain instanceof Gain.Withheld) {
            json.put(name + "Withheld", withheld(gain));
        } else {
            json.putPOJO(name + "Marks", marks(gain));
        }
    }

    private static @Nullable Double value(Gain gain) {
        return gain instanceof Gain.Ratio ratio ? Double.valueOf(ratio.value()) : null;
    }

    private static @Nullable String withheld(Gain gain) {
        return gain instanceof Gain.Withheld withheld ? withheld.why().id() : null;
    }

    private static List<String> marks(Gain gain) {
        return gain instanceof Gain.Ratio ratio ? ids(ratio.marks()) : List.of();
    }

    private static List<String> ids(List<RunMark> marks) {
        return marks.stream().map(RunMark::id).toList();
    }
}
