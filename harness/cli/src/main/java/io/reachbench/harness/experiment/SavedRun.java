package io.reachbench.harness.experiment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.diagnosis.Cause;
import io.reachbench.server.ServerSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A run as {@code results.json} has it. All figures are worked out from this form, so a resumed run counts like a new one. */
public record SavedRun(ObjectNode json) {
    public String binding() {
        return json.path("binding").asText();
    }

    public Mode mode() {
        return Mode.parse(json.path("mode").asText());
    }

    public Point point() {
        return new Point(texts("point"));
    }

    public int repeat() {
        return json.path("repeat").asInt();
    }

    /** The number at a JSON pointer, or 0 if there is none. */
    public double number(String pointer) {
        return json.at(pointer).asDouble();
    }

    public double throughput() {
        return number("/throughput");
    }

    /** A percentile such as {@code p99}: from the schedule if there was one, or the wait to be issued would be hidden. */
    public double latencyMicros(String percentile) {
        return number((paced() ? "/intendedLatencyMicros/" : "/latencyMicros/") + percentile);
    }

    public boolean paced() {
        return json.has("intendedLatencyMicros");
    }

    public boolean searched() {
        return json.has("search");
    }

    public boolean interrupted() {
        return json.path("interrupted").asBoolean();
    }

    public boolean hasServers() {
        return !json.path("serverOps").isEmpty();
    }

    /** Whether its servers each hold a part of the keys and can be capped, so that the busiest bounds the rest. */
    public boolean partitioned() {
        return hasServers() && json.path("properties").has(ServerSettings.RATE.name());
    }

    /** Whether a cache answered anything, or was there to. */
    public boolean cached() {
        return number("/hitRatio") > 0 || json.path("properties").has("cache.size");
    }

    /** Whether a role or a client did not last to its end. */
    public boolean incomplete() {
        return json.path("incomplete").asBoolean();
    }

    /** Whether it ended before it could reach any limit. */
    public boolean tooShort() {
        return !interrupted() && json.at("/diagnosis/cause").asText().equals(Cause.TOO_SHORT.id());
    }

    /** Whether the servers did enough of the work for their load to say something about capacity. */
    public boolean serverBound() {
        return json.hasNonNull("normalizedThroughput");
    }

    /** Whether the busiest server was the limit, in a mode that rests on that. */
    public boolean saturated() {
        return switch (mode()) {
            case UNCAPPED -> true;
            case CAPPED -> searched() || json.at("/cap/saturated").asBoolean();
            case ROTATION -> json.at("/rotation/saturated").asBoolean();
        };
    }

    public boolean missedTarget() {
        return json.at("/schedule/missedTarget").asBoolean();
    }

    /** Whether this is a search that found no rate. */
    public boolean missedP99() {
        return searched() && !json.at("/search/met").asBoolean();
    }

    /** Why the run counts as failed, if it does. */
    public List<String> failures() {
        List<String> failures = new ArrayList<>();
        if (number("/failed") > 0) {
            StringBuilder text = new StringBuilder(String.format(
                    Locale.ROOT, "%,.0f of %,.0f operations failed:", number("/failed"), number("/operations")));
            texts("failureCauses").forEach((cause, count) -> text.append(String.format("%n  %s x %s", count, cause)));
            failures.add(text.toString());
        }
        failures.addAll(list("errors"));
        return failures;
    }

    /** The members of an object. */
    public Map<String, String> texts(String field) {
        Map<String, String> texts = new LinkedHashMap<>();
        json.path(field)
                .properties()
                .forEach(member -> texts.put(member.getKey(), member.getValue().asText()));
        return texts;
    }

    /** The elements of an array. */
    public List<String> list(String field) {
        List<String> texts = new ArrayList<>();
        for (JsonNode element : json.path(field)) {
            texts.add(element.asText());
        }
        return texts;
    }
}
