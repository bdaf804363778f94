package io.reachbench.harness.reproduce;

import io.reachbench.harness.results.RunRecord;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.EncodableHistogram;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;

/** Our figure for each cell of the authors' tables, from the runs alone. */
record OurFigures(Map<PaperExperiment, List<RunRecord>> runs) {
    /** The one figure of theirs that enters ours: NoCache on workload A and 16 servers, in MOPS. It scales throughput, and so sets the latencies' loads. */
    static final double CALIBRATION_MOPS = 0.7472;

    /** A point of one of our sweeps. */
    private record Source(PaperExperiment experiment, String label) {}

    private static final Source A = new Source(PaperExperiment.WORKLOAD_A, "A");
    private static final Source ONLY_WRITES = new Source(PaperExperiment.WRITE_RATIO, "100");

    /** What our throughput is multiplied by. Empty until the calibration has run. */
    Optional<Double> scale() {
        return run(A, "nocache").map(run -> CALIBRATION_MOPS / unscaledMops(run));
    }

    /** Empty if its run has not been made or is withheld, or if we have no such figure. */
    Optional<Double> of(String file, String table, String row, String column) {
        return switch (file) {
            case "exp_snapshot.md" -> snapshots(table, row, column);
            case "exp_recovery.md" -> recovery(row, column);
            default ->
                run(sourceOf(file, table, column), row.toLowerCase(Locale.ROOT)).flatMap(run -> measure(table, run));
        };
    }

    /** FarReach's gain in the scaling table of the authors' notes. */
    Optional<Double> scalingGain(String row, String servers) {
        Source source = new Source(PaperExperiment.SCALING_NOTES, servers);
        ToDoubleFunction<RunRecord> figure =
                row.equals("Normalized") ? OurFigures::normalized : OurFigures::unscaledMops;
        return run(source, "farreach")
                .flatMap(cached -> run(source, "nocache")
                        .map(plain -> figure.applyAsDouble(cached) / figure.applyAsDouble(plain)));
    }

    /** As the authors did, one run serves every table that has its point. */
    private static Source sourceOf(String file, String table, String column) {
        return switch (file) {
            case "exp_ycsb.md" ->
                column.equals("YCSB A") ? A : new Source(PaperExperiment.YCSB, column.replace("YCSB ", ""));
            case "exp_latency.md" -> table.contains("Latency") ? new Source(PaperExperiment.LATENCY, column) : A;
            case "exp_scalability.md" ->
                column.equals("16 servers")
                        ? A
                        : new Source(PaperExperiment.SCALABILITY, column.replace(" servers", ""));
            case "exp_write_ratio.md" ->
                column.equals("50")
                        ? A
                        : column.equals("0")
                                ? new Source(PaperExperiment.YCSB, "C")
                                : new Source(PaperExperiment.WRITE_RATIO, column);
            case "exp_key_distribution.md" ->
                column.equals("99") ? ONLY_WRITES : new Source(PaperExperiment.SKEW, column);
            case "exp_value_size.md" ->
                column.equals("128") ? ONLY_WRITES : new Source(PaperExperiment.VALUE_SIZE, column);
            case "exp_dynamic.md" -> new Source(PaperExperiment.POPULARITY, column);
            default -> throw new IllegalArgumentException(file);
        };
    }

    private Optional<Double> measure(String table, RunRecord run) {
        return switch (table.toLowerCase(Locale.ROOT)) {
            case "throughput (mops)" -> mops(run);
            case "normalized throughput" -> Optional.of(normalized(run));
            case "imbalanced ratio" ->
                Optional.of((double) Collections.max(run.serverOps()) / (double) Collections.min(run.serverOps()));
            case "average latency (ms)" -> Optional.of(run.latencyMicros().mean() / 1e3);
            case "medium latency (ms)" ->
                Optional.of((double) run.latencyMicros().p50() / 1e3);
            case "90p latency (ms)" -> Optional.of((double) latencies(run).getValueAtPercentile(90) / 1e3);
            case "95p latency (ms)" -> Optional.of((double) run.latencyMicros().p95() / 1e3);
            default -> throw new IllegalArgumentException(table);
        };
    }

    /** The bandwidth is that of the keys and values that one snapshot moves, over the paper's period. */
    private Optional<Double> snapshots(String table, String pattern, String period) {
        return run(new Source(PaperExperiment.SNAPSHOTS, pattern + "/" + period), "farreach")
                .flatMap(run -> {
                    long snapshots = total(run, Metrics.SNAPSHOTS);
                    if (table.startsWith("Throughput")) {
                        return mops(run);
                    }
                    return snapshots == 0 || period.equals("0")
                            ? Optional.empty()
                            : Optional.of((double) total(run, Metrics.SNAPSHOT_BYTES)
                                    / (double) snapshots
                                    / Double.parseDouble(period)
                                    / (1 << 20));
                });
    }

    /** In seconds from the switch's restart. The servers have every write by the time that it reopens. */
    private Optional<Double> recovery(String row, String slots) {
        return run(new Source(PaperExperiment.RECOVERY, slots), "farreach")
                .map(RunRecord::simulation)
                .flatMap(simulation -> simulation.faults().stream().findFirst())
                .map(fault -> {
                    Double reopened = fault.reopenedSeconds();
                    Double refilled = fault.refilledSeconds();
                    if (reopened == null || refilled == null) {
                        return null;
                    }
                    return switch (row) {
                        case "Server Recovery" -> reopened;
                        case "Switch Replay" -> Double.valueOf(refilled - reopened);
                        case "Switch Recovery" -> refilled;
                        default -> null;
                    };
                });
    }

    private Optional<RunRecord> run(Source source, String binding) {
        return runs.getOrDefault(source.experiment(), List.of()).stream()
                .filter(run -> run.point().label().equals(source.label())
                        && run.binding().equals(binding)
                        && run.withheld() == null)
                .findFirst();
    }

    private Optional<Double> mops(RunRecord run) {
        return scale().map(scale -> scale * unscaledMops(run));
    }

    /** Of requests, since the authors' normalized figures show that they count both of a read-modify-write's. */
    private static double unscaledMops(RunRecord run) {
        return (double) Objects.requireNonNull(run.requests()) / run.seconds() / 1e6;
    }

    private static double normalized(RunRecord run) {
        return 1 / Objects.requireNonNull(run.busiestShare());
    }

    private static long total(RunRecord run, Metric counter) {
        return run.roles().stream().mapToLong(role -> role.get(counter)).sum();
    }

    private static Histogram latencies(RunRecord run) {
        Histogram all = new Histogram(3);
        try (HistogramLogReader log = new HistogramLogReader(
                new ByteArrayInputStream(run.intervalLog().getBytes(StandardCharsets.UTF_8)))) {
            for (EncodableHistogram interval = log.nextIntervalHistogram();
                    interval != null;
                    interval = log.nextIntervalHistogram()) {
                all.add((Histogram) interval);
            }
        }
        return all;
    }
}
