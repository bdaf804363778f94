package io.reachbench.harness.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Status;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.Latencies;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.Outcomes;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.Action;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.experiment.Figures;
import io.reachbench.harness.experiment.RateCapRules;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.SavedRun;
import io.reachbench.harness.output.SecretFields;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunMode;
import io.reachbench.text.FileErrors;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.apache.commons.io.FileUtils;

/** Writes {@code results.json}, whose fields docs/reference/results.md describes. Fields may be added, but never changed. */
public final class ResultsFile {
    private static final int SCHEMA = 1;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private ResultsFile() {}

    /** Replaces the file in {@code directory} in one step, so that a reader never sees half of it. */
    public static Path write(
            Path directory, List<String> arguments, Results results, List<String> warnings, boolean interrupted) {
        ObjectNode root = MAPPER.createObjectNode()
                .put("schema", SCHEMA)
                .put("version", Installation.version())
                .put("commit", Installation.commit())
                .putPOJO("command", arguments)
                .putPOJO("machine", Installation.machine())
                .put("interrupted", interrupted)
                .putPOJO("warnings", warnings);
        if (!results.title().isEmpty()) {
            root.put("title", results.title());
        }
        root.put("seed", results.seed())
                .put("fingerprint", results.fingerprint().digest());
        results.fingerprint()
                .inputs()
                .forEach((name, digest) -> root.withArrayProperty("inputs")
                        .addObject()
                        .put("name", name)
                        .put("digest", digest));
        PointFigures.addTo(root, results);
        ObjectNode whole = (ObjectNode) tree(root);
        ArrayNode runs = whole.putArray("runs");
        results.runs().forEach(run -> runs.add(run.json()));
        SecretFields.mask(whole);
        Path file = directory.resolve("results.json");
        Path draft = directory.resolve("results.json.tmp");
        try {
            try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                MAPPER.writerWithDefaultPrettyPrinter()
                        .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                        .writeValue(out, whole);
                out.write('\n');
                // Or a power cut could leave an empty file in the place of every earlier run.
                out.getFD().sync();
            }
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            FileUtils.deleteQuietly(draft.toFile());
            throw new RunFailedException("cannot write " + file + ": " + FileErrors.reason(e), e);
        }
    }

    /** The run as it will be when it is read back. */
    public static ObjectNode describe(RunResult run) {
        ObjectNode json = MAPPER.createObjectNode();
        run(json, run);
        return SecretFields.mask((ObjectNode) tree(json));
    }

    /** Gives a finished run its marks, and takes out the rates that they rule out. Its counts stay. */
    public static void mark(ObjectNode run) {
        Figures alone = new Figures(List.of(new SavedRun(run)));
        ArrayNode marks = run.putArray("marks");
        alone.marks().forEach(mark -> marks.add(mark.id()));
        run.put("withheld", alone.withheld().map(RunMark::id).orElse(null));
        if (alone.withheld().isPresent()) {
            run.putNull("throughput").putNull("normalizedThroughput");
            if (run.get("rotation") instanceof ObjectNode rotation) {
                rotation.putNull("fromAlone").putNull("atFullLoad");
            }
        }
    }

    /** What goes beside the run's figures. */
    public static List<RunMark> marksOf(RunResult run) {
        return new Figures(List.of(new SavedRun(describe(run)))).marks();
    }

    /** The value as plain JSON, in which everything can be looked up. */
    public static JsonNode tree(Object value) {
        try {
            return MAPPER.readTree(MAPPER.writeValueAsBytes(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Puts the operations of {@code measured}, and what became of them, in the place of a described run's own. */
    public static void replaceOperations(ObjectNode json, Measurement measured) {
        json.put("interrupted", measured.interrupted())
                .put("operations", measured.operations())
                .put("failed", measured.failed())
                .put("missing", measured.missing());
        latency(json, "latencyMicros", measured.latencyMicros());
        actions(json.putObject("actions"), measured);
        json.set("outcomes", tree(measured.outcomes()));
        json.withObjectProperty("outcomes").put("scheduled", measured.outcomes().scheduled());
        json.set("failureCauses", tree(measured.tally().causes()));
        json.set("errors", tree(measured.errors()));
        json.set("client", tree(measured.growth().sessionTotals()));
    }

    private static void run(ObjectNode json, RunResult run) {
        Measurement measured = run.measured();
        json.put("binding", run.binding())
                .put("mode", run.mode().toString())
                .put("phase", run.trial().phase().toString())
                .put(
                        "workload",
                        TraceWorkload.orCore(run.trial().settings(), warning -> {})
                                .summary())
                .put("started", run.started().toString())
                .put("commit", Installation.commit())
                .putPOJO("machine", Installation.machine())
                .put("interrupted", measured.interrupted())
                .put("pausedSeconds", (double) run.paused().toMillis() / 1e3)
                .put("cold", run.cold())
                .put("incomplete", !run.losses().isEmpty())
                .putPOJO("losses", run.losses())
                .put("seconds", measured.seconds())
                .put("closingSeconds", (double) measured.closingNanos() / 1e9)
                .put("operations", measured.operations())
                .put("failed", measured.failed())
                .put("missing", measured.missing())
                .put("answeredInPeriod", measured.tally().answeredInPeriod())
                .put("throughput", run.throughput())
                .put("hitRatio", measured.tally().hitRatio())
                .putPOJO("hitCurve", run.hitCurve())
                .putPOJO("serverOps", measured.serverRequests())
                .put("requests", run.requests())
                .put("busiestShare", run.busiestShare())
                .putNull("normalizedThroughput");
        run.normalizedThroughput().ifPresent(normalized -> json.put("normalizedThroughput", normalized));
        Diagnoses.put(json, run.diagnosis());
        run.timeline().backlog().ifPresent(backlog -> json.putPOJO("backlog", backlog));
        run.timeline().engineMemoryBytes().ifPresent(bytes -> json.put("engineMemoryBytes", bytes));
        if (run.mode() == RunMode.CAPPED) {
            json.putObject("cap")
                    .put("rate", run.serverRate())
                    .put("utilization", run.utilization())
                    .put("writeBacks", RateCapRules.writeBackShare(run.serverRate(), measured))
                    .put("saturated", run.saturated());
        }
        latency(json, "latencyMicros", measured.latencyMicros());
        outcomes(json, run);
        actions(json.putObject("actions"), measured);
        plan(json.putObject("plan").put("endless", run.trial().endless()), run.plan());
        json.putPOJO("failureCauses", measured.tally().causes())
                .putPOJO("errors", run.errors())
                .putPOJO("warnings", run.warnings())
                .putPOJO("unsafe", run.unsafeSettings())
                .putPOJO("facts", run.facts())
                .putPOJO("properties", run.properties())
                .putPOJO("client", measured.growth().sessionTotals())
                .putPOJO("sessions", measured.growth().sessions())
                .putPOJO("roles", measured.growth().roles())
                .putPOJO("series", run.timeline().series())
                .put("intervalLog", run.timeline().intervalLog());
    }

    private static void outcomes(ObjectNode json, RunResult run) {
        Measurement measured = run.measured();
        Outcomes outcomes = measured.outcomes();
        json.putObject("outcomes")
                .put("scheduled", outcomes.scheduled())
                .put("completed", outcomes.completed())
                .put("failed", outcomes.failed())
                .put("unknown", outcomes.unknown())
                .put("unsent", outcomes.unsent());
        if (measured.paced()) {
            latency(json, "intendedLatencyMicros", measured.intendedLatencyMicros());
            json.putObject("schedule")
                    .put("target", run.plan().target())
                    .put("missedTarget", run.missedTarget())
                    .put("maxLagMicros", measured.tally().maxLagNanos() / 1000);
        }
    }

    private static void plan(ObjectNode json, RunPlan plan) {
        json.put("threads", plan.threads())
                .put("window", plan.window())
                .put("seed", plan.seed())
                .put("warmupSeconds", plan.extent().warmup().toNanos() / 1e9)
                .put("maxOperations", plan.extent().operations())
                .put("maxSeconds", plan.extent().time().toNanos() / 1e9);
    }

    private static void actions(ObjectNode json, Measurement measured) {
        Latencies latencies = measured.tally().operationsAndSteps();
        for (Action action : Action.values()) {
            for (Status status : Status.values()) {
                if (latencies.count(action, status) > 0) {
                    json.withObjectProperty(action.label())
                            .withObjectProperty("statuses")
                            .put(status.name(), latencies.count(action, status));
                }
            }
            if (json.has(action.label())) {
                ObjectNode own = json.withObjectProperty(action.label());
                latency(own, "latencyMicros", latencies.micros(action::equals, Status::answered));
                if (measured.paced()) {
                    latency(
                            own,
                            "intendedLatencyMicros",
                            measured.tally()
                                    .micros(series -> series.timing().scheduled()
                                            && series.action() == action
                                            && series.status().answered()));
                }
            }
        }
    }

    private static void latency(ObjectNode parent, String name, Histogram micros) {
        parent.putObject(name)
                .put("count", micros.getTotalCount())
                .put("mean", micros.getMean())
                .put("min", micros.getMinValue())
                .put("p50", micros.getValueAtPercentile(50))
                .put("p95", micros.getValueAtPercentile(95))
                .put("p99", micros.getValueAtPercentile(99))
                .put("p999", micros.getValueAtPercentile(99.9))
                .put("max", micros.getMaxValue());
    }
}
