package io.reachbench.harness.report.page;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Result files with invented figures: the baseline does 1,000 op/s a server, and the cache's gain is servers + 1. */
final class MadeUpResults {
    static final long SEED = Long.MAX_VALUE - 1;

    private MadeUpResults() {}

    /**
     * The first run has an error, the gain at the last size is withheld, and a point after it has failed. {@code text}
     * fills every text field.
     */
    static ObjectNode sweep(String binding, String text, int repeats, int... sizes) {
        ObjectNode file = new ObjectMapper()
                .createObjectNode()
                .put("schema", 1)
                .put("title", text)
                .put("commit", "0123abc")
                .put("seed", SEED)
                .putPOJO("command", List.of("sweep", "-p", "table=" + text))
                .putPOJO("warnings", List.of(text))
                .putPOJO("varied", List.of("servers"));
        ArrayNode points = file.putArray("points");
        ArrayNode runs = file.putArray("runs");
        for (int servers : sizes) {
            ObjectNode point = points.addObject().put("label", text + servers);
            point.putObject("point").put("servers", String.valueOf(servers));
            for (String mode : List.of("uncapped", "capped")) {
                figure(point, "nocache", mode, 1000 * servers);
                ObjectNode cached = figure(point, binding, mode, 1000 * servers * (servers + 1))
                        .put("normalizedGain", servers + 2);
                if (mode.equals("capped") && servers == sizes[sizes.length - 1]) {
                    cached.putNull("gain").put("gainWithheld", "not_saturated");
                } else {
                    interval(cached.putObject("gain"), servers + 1);
                }
                for (int repeat = 1; repeat <= repeats; repeat++) {
                    run(runs.addObject().put("binding", "nocache"), mode, servers, repeat, text);
                    run(runs.addObject().put("binding", binding), mode, servers, repeat, text);
                }
            }
        }
        ((ObjectNode) runs.get(0)).putArray("errors").add(text);
        points.addObject()
                .put("label", "servers=999")
                .put("error", text)
                .putObject("point")
                .put("servers", "999");
        return file;
    }

    static Path save(ObjectNode json, Path folder) throws IOException {
        return Files.writeString(Files.createDirectories(folder).resolve("results.json"), json.toString());
    }

    private static ObjectNode figure(ObjectNode point, String binding, String mode, double throughput) {
        ObjectNode figure = point.withArrayProperty("figures")
                .addObject()
                .put("binding", binding)
                .put("mode", mode)
                .put("repeats", 3)
                .put("p50", 100)
                .put("p99", 900)
                .put("hitRatio", 0.5);
        figure.putArray("marks");
        interval(figure.putObject("throughput"), throughput);
        return figure;
    }

    private static void interval(ObjectNode json, double median) {
        json.put("median", median).put("low", median - 0.5).put("high", median + 0.5);
    }

    private static void run(ObjectNode run, String mode, int servers, int repeat, String text) {
        run.put("mode", mode)
                .put("repeat", repeat)
                .put("seconds", 3)
                .put("operations", 3000 * servers)
                .put("answeredInPeriod", 3000 * servers)
                .put("throughput", 1000.0 * servers)
                .put("busiestShare", Double.NaN)
                .put("interrupted", repeat == 2)
                .put("intervalLog", "#[log of " + servers + "]\n")
                .putPOJO(
                        "serverOps",
                        IntStream.range(0, servers).map(i -> 100 + i).toArray())
                .putPOJO("unsafe", List.of("wal=off"));
        run.putObject("point").put("servers", String.valueOf(servers));
        run.putObject("plan").put("threads", 1).put("window", 32).put("seed", SEED);
        run.putObject("properties").put("table", text);
        run.putObject("latencyMicros")
                .put("p50", 100)
                .put("p95", 500)
                .put("p99", 900)
                .put("max", 9000);
        run.putObject("diagnosis")
                .put("cause", "one_partition")
                .put("summary", text)
                .put("remedy", text)
                .putPOJO("evidence", List.of(text));
        ObjectNode series = run.putObject("series")
                .putPOJO("seconds", List.of(1, 2, 3))
                .putPOJO("throughput", List.of(1000, 200, 1100))
                .putPOJO("p99", List.of(900, 8000, 0))
                .putPOJO("stalls", List.of(0, 1, 0))
                .putPOJO("snapshots", List.of(0, 0, 1));
        series.putObject("clients").putPOJO(text, List.of(4, 5, 6));
        for (int index = 0; index < servers; index++) {
            series.withArrayProperty("roles")
                    .addObject()
                    .put("kind", "server")
                    .put("index", index)
                    .putObject("counters")
                    .putPOJO("requests", List.of(30, 30, 40 + index));
        }
    }
}
