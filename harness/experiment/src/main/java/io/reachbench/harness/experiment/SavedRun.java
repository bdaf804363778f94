package io.reachbench.harness.experiment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.client.workload.Action;
import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMode;
import io.reachbench.server.ServerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A run as {@code results.json} has it. All figures are worked out from this form, so a resumed run counts like a new one. */
public record SavedRun(ObjectNode json) {
    /** How fast the wait at a capped server may grow, which is also about how far that overstates the throughput. */
    private static final double SETTLED_GROWTH = 0.05;

    public String binding() {
        return json.path("binding").asText();
    }

    public RunMode mode() {
        return RunMode.parse(json.path("mode").asText());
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

    /** Whether its operations had times at which they were due. */
    public boolean paced() {
        return json.has("intendedLatencyMicros");
    }

    public boolean searched() {
        return json.has("search");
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

    /** All that apply, the gravest first. They follow from the run's other fields, whichever release saved it. */
    public Set<RunMark> marks() {
        Set<RunMark> marks = EnumSet.noneOf(RunMark.class);
        Arrays.stream(RunMark.values()).filter(this::has).forEach(marks::add);
        return marks;
    }

    public boolean has(RunMark mark) {
        return switch (mark) {
            // Ctrl-C is how a run without a limit is meant to end.
            case INTERRUPTED -> flag("/interrupted") && !flag("/plan/endless");
            case PAUSED -> number("/pausedSeconds") > 0;
            case INCOMPLETE -> flag("/incomplete") && !has(RunMark.PAUSED);
            case FAILED -> number("/failed") > 0 || !json.path("errors").isEmpty();
            case NOT_MEASURED -> json.path("answeredInPeriod").asLong(-1) == 0 && !isLeftOut();
            case MISSED_P99 -> searched() && !flag("/search/met") && !isLeftOut();
            case UNSETTLED ->
                flag("/cap/saturated") && !searched() && !isLeftOut() && !has(RunMark.MET_TARGET) && queueGrew();
            case MET_TARGET ->
                number("/schedule/target") > 0 && !flag("/schedule/missedTarget") && !searched() && !isLeftOut();
            case NOT_SATURATED ->
                !json.at(json.has("rotation") ? "/rotation/saturated" : "/cap/saturated")
                                .asBoolean(true)
                        && !searched()
                        && !isLeftOut()
                        && !has(RunMark.MET_TARGET);
            case SCANS -> json.path("actions").has(Action.SCAN.label());
            case OTHER_CLIENTS -> json.path("facts").has(OtherClients.FACT);
            case NOT_SERVER_BOUND -> !json.hasNonNull("normalizedThroughput");
            case TOO_SHORT -> json.at("/diagnosis/cause").asText().equals(Cause.TOO_SHORT.id()) && !isLeftOut();
            case COLD -> flag("/cold");
            case MISSED_TARGET -> flag("/schedule/missedTarget") && !isLeftOut();
            case NO_CACHE_HITS ->
                !json.at("/properties/cache.size").asText("0").matches("0*")
                        && json.path("phase").asText().equals(Phase.RUN.toString())
                        && number("/answeredInPeriod") > 0
                        && number("/hitRatio") == 0;
            case UNSAFE -> !json.path("unsafe").isEmpty();
            // These are found by comparing runs.
            case OTHER_MACHINE, FEW_OPERATIONS -> false;
        };
    }

    /** Whether an accident ended or spoiled it. */
    public boolean isLeftOut() {
        return Arrays.stream(RunMark.values()).anyMatch(mark -> mark.leavesRunOut() && has(mark));
    }

    /** Whether the two were timed on machines of one kind. */
    boolean sharesMachineWith(SavedRun other) {
        return Stream.of("/machine/cpu", "/machine/cores")
                .allMatch(field -> json.at(field).equals(other.json.at(field)));
    }

    /**
     * While a capped server's queue grows, the other servers and the cache answer more than their share. The slowest
     * operations are those in that queue, so their latency shows its length.
     */
    private boolean queueGrew() {
        double[] waits = numbers("/series/p99");
        double[] ends = numbers("/series/seconds");
        int count = Math.min(waits.length, ends.length);
        if (count < 2) {
            // No trend can be seen. A queue that is longer than the warm-up did not form within it.
            double wait = number("/latencyMicros/p99") / 1e6;
            return wait > number("/plan/warmupSeconds") && wait > SETTLED_GROWTH * number("/seconds");
        }
        return riseBetweenHalves(waits, count) / 1e6 > SETTLED_GROWTH * riseBetweenHalves(ends, count);
    }

    /** Between medians, so that one stall is no trend. */
    private static double riseBetweenHalves(double[] values, int count) {
        return Estimate.of(Arrays.copyOfRange(values, count - count / 2, count)).median()
                - Estimate.of(Arrays.copyOf(values, count / 2)).median();
    }

    private double[] numbers(String pointer) {
        return json.at(pointer).valueStream().mapToDouble(JsonNode::asDouble).toArray();
    }

    private boolean flag(String pointer) {
        return json.at(pointer).asBoolean();
    }

    /** Why the run counts as failed, if it does. */
    public List<String> failures() {
        List<String> failures = new ArrayList<>();
        if (has(RunMark.PAUSED)) {
            failures.add(PauseWatch.describe(Duration.ofMillis(Math.round(1e3 * number("/pausedSeconds")))));
        }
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
