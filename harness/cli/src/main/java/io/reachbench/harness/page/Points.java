package io.reachbench.harness.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills in what a file's {@code points} leave out. Gains are only copied, never worked out anew. */
final class Points {
    private Points() {}

    static void complete(ObjectNode file) {
        if (file.path("points").isEmpty()) {
            addOnlyPoint(file);
        }
        for (JsonNode point : file.path("points")) {
            for (JsonNode gain : file.path("gains")) {
                if (!gain.hasNonNull("point") || gain.get("point").equals(point.get("point"))) {
                    explainNormalized(point, gain);
                }
            }
        }
    }

    private static void explainNormalized(JsonNode point, JsonNode gain) {
        for (JsonNode figure : point.path("figures")) {
            if (figure.get("binding").equals(gain.get("binding"))) {
                ((ObjectNode) figure).set("normalizedWithheld", gain.get("normalizedWithheld"));
            }
        }
    }

    private static void addOnlyPoint(ObjectNode file) {
        Map<List<String>, List<JsonNode>> groups = new LinkedHashMap<>();
        for (JsonNode run : file.path("runs")) {
            List<String> key =
                    List.of(run.path("binding").asText(), run.path("mode").asText());
            groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(run);
        }
        ObjectNode point = file.putArray("points").addObject();
        point.putObject("point");
        ArrayNode figures = point.putArray("figures");
        groups.forEach((key, runs) -> figure(figures.addObject(), key.get(0), key.get(1), runs, file.path("gains")));
    }

    private static void figure(ObjectNode figure, String binding, String mode, List<JsonNode> all, JsonNode gains) {
        List<JsonNode> whole =
                all.stream().filter(run -> !run.path("interrupted").asBoolean()).toList();
        List<JsonNode> runs = whole.isEmpty() ? all : whole;
        figure.put("binding", binding)
                .put("mode", mode)
                .put("repeats", runs.size())
                .put("p50", median(runs, "/latencyMicros/p50"))
                .put("p99", median(runs, "/latencyMicros/p99"))
                .put("hitRatio", median(runs, "/hitRatio"))
                .putObject("throughput")
                .put("median", median(runs, "/throughput"));
        for (JsonNode gain : gains) {
            if (gain.path("binding").asText().equals(binding)) {
                if (gain.path(mode).isNumber()) {
                    figure.putObject("gain").set("median", gain.get(mode));
                }
                figure.put("gainWithheld", gain.path(mode + "Withheld").textValue());
                figure.set("normalizedGain", gain.get("normalized"));
            }
        }
    }

    private static @Nullable Double median(List<JsonNode> runs, String pointer) {
        double[] sorted = runs.stream()
                .map(run -> run.at(pointer))
                .filter(JsonNode::isNumber)
                .mapToDouble(JsonNode::doubleValue)
                .sorted()
                .toArray();
        return sorted.length == 0 ? null : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
