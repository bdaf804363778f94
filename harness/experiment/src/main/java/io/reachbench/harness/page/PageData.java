package io.reachbench.harness.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.results.RunMark;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The part of the results that goes into the page. Every server's counters for every second would make a large sweep
 * too big to open or to send, so the page keeps those of the busiest server and leaves the rest to roles.csv.
 */
final class PageData {
    private static final String SERVER = "server";

    private PageData() {}

    static ArrayNode of(List<ResultSource> sources) {
        ArrayNode files = JsonNodeFactory.instance.arrayNode();
        for (ResultSource source : sources) {
            ObjectNode file = without(source.json(), Set.of("runs")).put("name", source.name());
            seedAsText(file);
            ObjectNode glossary = file.putObject("glossary");
            for (RunMark mark : RunMark.values()) {
                glossary.putObject(mark.id()).put("words", mark.words()).put("reason", mark.reason());
            }
            ArrayNode runs = file.putArray("runs");
            source.json().path("runs").forEach(run -> runs.add(run(run)));
            files.add(file);
        }
        return files;
    }

    private static ObjectNode run(JsonNode run) {
        ObjectNode slim = without(run, Set.of("intervalLog", "roles", "sessions", "series"));
        if (run.hasNonNull("series")) {
            ObjectNode series = without(run.get("series"), Set.of("roles"));
            ArrayNode roles = series.putArray("roles");
            int busiest = indexOfLargest(run.path("serverOps"));
            for (JsonNode role : run.at("/series/roles")) {
                if (!role.path("kind").asText().equalsIgnoreCase(SERVER)
                        || role.path("index").asInt() == busiest) {
                    roles.add(role);
                }
            }
            slim.set("series", series);
        }
        if (run.hasNonNull("plan")) {
            ObjectNode plan = without(run.get("plan"), Set.of());
            seedAsText(plan);
            slim.set("plan", plan);
        }
        return slim;
    }

    /** JavaScript would round a 64-bit seed, and the run could not be repeated with what the page shows. */
    private static void seedAsText(ObjectNode owner) {
        if (owner.path("seed").isNumber()) {
            owner.put("seed", owner.get("seed").asText());
        }
    }

    private static int indexOfLargest(JsonNode numbers) {
        int largest = 0;
        for (int i = 1; i < numbers.size(); i++) {
            if (numbers.get(i).asDouble() > numbers.get(largest).asDouble()) {
                largest = i;
            }
        }
        return largest;
    }

    /** A shallow copy, so that the tables still see the whole. */
    private static ObjectNode without(JsonNode object, Set<String> names) {
        ObjectNode copy = JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!names.contains(field.getKey())) {
                copy.set(field.getKey(), field.getValue());
            }
        }
        return copy;
    }
}
