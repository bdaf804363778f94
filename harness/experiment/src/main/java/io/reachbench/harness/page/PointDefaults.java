package io.reachbench.harness.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.report.ResultsFile;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMark.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills in what a file's {@code points} leave out. Gains are copied or withheld, never worked out anew. */
final class PointDefaults {
    private static final List<String> LATENCIES = List.of("latencyMicros", "intendedLatencyMicros");

    private PointDefaults() {}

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
        Map<List<JsonNode>, List<SavedRun>> groups = new HashMap<>();
        for (JsonNode run : file.path("runs")) {
            if (!run.has("marks")) {
                ResultsFile.mark((ObjectNode) run);
            }
            // It was once taken of the operations, which is no share where an operation is several requests.
            if (run.path("busiestShare").asDouble() > 1) {
                ((ObjectNode) run).putNull("busiestShare");
            }
            groups.computeIfAbsent(key(run, run.get("binding"), run), unused -> new ArrayList<>())
                    .add(new SavedRun((ObjectNode) run));
        }
        for (JsonNode point : file.path("points")) {
            JsonNode baseline = file.at(file.path("gains").isEmpty() ? "/runs/0/binding" : "/gains/0/baseline");
            for (JsonNode figure : point.path("figures")) {
                List<SavedRun> own = groups.get(key(point, figure.get("binding"), figure));
                if (own != null) {
                    List<SavedRun> base = groups.getOrDefault(key(point, baseline, figure), own);
                    fromRuns((ObjectNode) figure, new Figures(own), new Figures(base));
                }
            }
        }
    }

    private static List<JsonNode> key(JsonNode placed, JsonNode binding, JsonNode inMode) {
        return List.of(
                placed.path("point").isEmpty() ? MissingNode.getInstance() : placed.get("point"),
                binding,
                inMode.get("mode"));
    }

    private static void fromRuns(ObjectNode figure, Figures own, Figures base) {
        if (!figure.has("marks")) {
            mark(figure, own, base);
        }
        own.runs().stream()
                .flatMap(run -> run.list("unsafe").stream())
                .distinct()
                .forEach(figure.putArray("unsafe")::add);
        List<JsonNode> runs = figure.hasNonNull("withheld")
                ? List.of()
                : own.runs().stream().<JsonNode>map(SavedRun::json).toList();
        for (String latency : LATENCIES) {
            figure.putObject(latency)
                    .put("p50", median(runs, "/" + latency + "/p50"))
                    .put("p99", median(runs, "/" + latency + "/p99"));
        }
    }

    /** A file from before there were marks gets them here, and loses the figures that they rule out. */
    private static void mark(ObjectNode figure, Figures own, Figures base) {
        ArrayNode marks = figure.putArray("marks");
        own.marks().forEach(mark -> marks.add(mark.id()));
        own.withheld().ifPresent(why -> {
            figure.put("withheld", why.id());
            List.of("throughput", "p50", "p99", "hitRatio").forEach(figure::putNull);
        });
        // Such a file has itself withheld what was not server-bound.
        List<RunMark> ofBoth = Figures.marksOf(
                        Stream.concat(own.runs().stream(), base.runs().stream()).toList())
                .filter(mark -> mark != RunMark.NOT_SERVER_BOUND)
                .toList();
        markGain(figure, "gain", "gain", Subject.TIMED_GAIN, ofBoth);
        markGain(figure, "normalizedGain", "normalized", Subject.NORMALIZED_GAIN, ofBoth);
    }

    private static void markGain(ObjectNode figure, String field, String prefix, Subject subject, List<RunMark> marks) {
        if (figure.hasNonNull(field)) {
            ArrayNode beside = figure.putArray(prefix + "Marks");
            marks.stream()
                    .filter(mark -> mark.withholds(subject))
                    .findFirst()
                    .ifPresentOrElse(
                            why -> figure.putNull(field).put(prefix + "Withheld", why.id()),
                            () -> marks.stream()
                                    .filter(mark -> mark.concerns(subject))
                                    .forEach(mark -> beside.add(mark.id())));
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
