package io.reachbench.harness.cluster;

import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import io.reachbench.runtime.cluster.Site;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Roles' counters in Prometheus's text format, under the names and units that its conventions ask for. */
final class Exposition {

    private static final String NANOS = "Nanos";
    private static final int NANOS_SCALE = 9;

    private final Map<String, StringBuilder> families = new TreeMap<>();

    private Exposition() {}

    static String of(ClusterStatus census) {
        Exposition text = new Exposition();
        for (Site site : census.asked()) {
            String labels = "{binding=\"" + census.file().binding().name() + "\",role=\"" + site.kind() + "\",index=\""
                    + site.index() + "\"}";
            boolean ready = census.of(site)
                    .filter(answer -> answer.obstacle().isEmpty())
                    .isPresent();
            text.add("ready", "gauge", "Whether the role answers and can serve.", labels, ready ? "1" : "0");
            census.of(site)
                    .ifPresent(
                            answer -> answer.counters().forEach((name, value) -> text.addCounter(name, value, labels)));
        }
        return String.join("", text.families.values());
    }

    private void addCounter(String counter, long value, String labels) {
        boolean time = counter.endsWith(NANOS);
        boolean level = Metrics.named(counter).kind() == Metric.Kind.GAUGE;
        String words = (time ? counter.substring(0, counter.length() - NANOS.length()) + "Seconds" : counter)
                .replaceAll("([A-Z])", "_$1")
                .replaceAll("\\W", "_")
                .toLowerCase(Locale.ROOT);
        add(
                words + (level ? "" : "_total"),
                level ? "gauge" : "counter",
                "What results.json calls " + counter + ".",
                labels,
                BigDecimal.valueOf(value, time ? NANOS_SCALE : 0).toPlainString());
    }

    private void add(String words, String type, String help, String labels, String value) {
        String name = "reachbench_" + words;
        families.computeIfAbsent(
                        name,
                        unused -> new StringBuilder(
                                "# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n"))
                .append(name + labels + " " + value + "\n");
    }
}
