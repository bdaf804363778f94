package io.reachbench.harness.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.Gain;
import io.reachbench.harness.experiment.Mode;
import io.reachbench.harness.experiment.Point;
import io.reachbench.harness.experiment.Summary;
import java.util.List;
import java.util.Locale;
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
        Mode mode = figures.first().mode();
        boolean baseline = binding.equals(summary.baseline());
        Gain gain = summary.gain(binding, mode);
        json.put("binding", binding)
                .put("mode", mode.toString())
                .put("repeats", figures.runs().size())
                .putPOJO("throughput", figures.throughput())
                .put("p50", figures.latencyMicros("p50"))
                .put("p99", figures.latencyMicros("p99"))
                .put("hitRatio", figures.median("/hitRatio"))
                .putPOJO("gain", !baseline && gain instanceof Gain.Ratio ratio ? ratio.estimate() : null)
                .put("gainWithheld", baseline ? null : withheld(gain))
                .put("normalizedGain", baseline ? null : value(summary.normalizedGain(binding)));
    }

    private static void gains(ObjectNode json, Summary summary, String binding) {
        json.put("binding", binding).put("baseline", summary.baseline());
        for (Mode mode : Mode.values()) {
            gain(json, mode.toString(), summary.gain(binding, mode));
        }
        gain(json, "normalized", summary.normalizedGain(binding));
        json.put("normalizedFrom", summary.normalizedFrom().toString())
                .put("normalizedOperations", summary.normalizedOperations(binding));
    }

    private static void gain(ObjectNode json, String name, Gain gain) {
        json.put(name, value(gain));
        if (gain instanceof Gain.Withheld) {
            json.put(name + "Withheld", withheld(gain));
        }
    }

    private static @Nullable Double value(Gain gain) {
        return gain instanceof Gain.Ratio ratio ? Double.valueOf(ratio.value()) : null;
    }

    private static @Nullable String withheld(Gain gain) {
        return gain instanceof Gain.Withheld why ? why.name().toLowerCase(Locale.ROOT) : null;
    }
}
