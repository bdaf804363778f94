package io.reachbench.harness.reproduce;

import io.reachbench.harness.config.Installation;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.MachineDescription;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of {@code reproduction.json}, which docs/guides/reproduce.md describes.
 *
 * @param scale null until the calibration has run, as {@code summary} is until there is a gain
 * @param omitted the cells for which we have no figure, or none yet
 */
public record ReproductionFile(
        int schema,
        String version,
        @Nullable String commit,
        MachineDescription machine,
        String size,
        int timeDivisor,
        boolean complete,
        String credit,
        @Nullable Double scale,
        @Nullable Errors summary,
        List<Cell> cells,
        List<Cell> gains,
        List<Cell> scalingNotes,
        List<Omitted> omitted,
        List<String> experiments,
        List<Timeline> timelines) {
    static final String NAME = "reproduction.json";

    private static final int SCHEMA = 1;
    private static final String THROUGHPUT = "Throughput (MOPS)";
    private static final String BASELINE = "NoCache";

    /** Those whose gains the {@link Errors} cover. */
    private static final List<String> STATIC_FILES = List.of(
            "exp_ycsb.md", "exp_scalability.md", "exp_write_ratio.md", "exp_key_distribution.md", "exp_value_size.md");

    /** @param error ours over theirs, less 1 */
    public record Cell(String file, String table, String row, String column, double paper, double ours, double error) {
        static Cell of(String file, String table, String row, String column, double paper, double ours) {
            return new Cell(file, table, row, column, paper, ours, ours / paper - 1);
        }
    }

    public record Omitted(String file, String table, String row, String column, double paper) {}

    /** The sizes of the errors of some cells. */
    public record Errors(int cells, double median, double largest, int within25Percent) {
        public static Errors of(List<Cell> cells) {
            double[] sizes =
                    cells.stream().mapToDouble(cell -> Math.abs(cell.error())).toArray();
            Estimate estimate = Estimate.of(sizes);
            return new Errors(sizes.length, estimate.median(), estimate.max(), (int)
                    Arrays.stream(sizes).filter(size -> size <= 0.25).count());
        }
    }

    /** One run's scaled throughput over time, for which the authors' tables have no cells. */
    public record Timeline(String experiment, String label, String binding, List<Double> seconds, List<Double> mops) {}

    static ReproductionFile of(OurFigures ours, PaperFigures paper, ReproductionSize size, boolean complete) {
        List<Cell> cells = new ArrayList<>();
        List<Omitted> omitted = new ArrayList<>();
        for (PaperFigures.Table table : paper.tables()) {
            table.rows()
                    .forEach((row, columns) -> columns.forEach((column, theirs) -> ours.of(
                                    table.file(), table.table(), row, column)
                            .ifPresentOrElse(
                                    figure -> cells.add(
                                            Cell.of(table.file(), table.table(), row, column, theirs, figure)),
                                    () -> omitted.add(new Omitted(table.file(), table.table(), row, column, theirs)))));
        }
        List<Cell> scaling = new ArrayList<>();
        paper.scalingNotes()
                .forEach((row, columns) -> columns.forEach((servers, theirs) -> ours.scalingGain(row, servers)
                        .ifPresent(gain -> scaling.add(Cell.of("notes", "Gain", row, servers, theirs, gain)))));
        List<Cell> gains = gains(cells);
        List<Cell> counted = gains.stream()
                .filter(gain -> STATIC_FILES.contains(gain.file()))
                .toList();
        return new ReproductionFile(
                SCHEMA,
                Installation.version(),
                Installation.commit(),
                Installation.machine(),
                size.name(),
                size.timeDivisor(),
                complete,
                paper.credit(),
                ours.scale().orElse(null),
                counted.isEmpty() ? null : Errors.of(counted),
                cells,
                gains,
                scaling,
                omitted,
                ours.runs().keySet().stream().map(PaperExperiment::id).toList(),
                timelines(ours));
    }

    private static List<Cell> gains(List<Cell> cells) {
        List<Cell> throughputs = cells.stream()
                .filter(cell -> cell.table().equals(THROUGHPUT) && !cell.file().equals("exp_latency.md"))
                .toList();
        return throughputs.stream()
                .filter(cell -> !cell.row().equals(BASELINE))
                .flatMap(cell -> throughputs.stream()
                        .filter(base -> base.row().equals(BASELINE)
                                && base.file().equals(cell.file())
                                && base.column().equals(cell.column()))
                        .map(base -> Cell.of(
                                cell.file(),
                                "Gain",
                                cell.row(),
                                cell.column(),
                                cell.paper() / base.paper(),
                                cell.ours() / base.ours())))
                .toList();
    }

    private static List<Timeline> timelines(OurFigures ours) {
        return ours.scale()
                .map(scale -> Stream.of(PaperExperiment.POPULARITY, PaperExperiment.RECOVERY)
                        .flatMap(experiment -> ours.runs().getOrDefault(experiment, List.of()).stream()
                                .filter(run -> run.withheld() == null)
                                .map(run -> new Timeline(
                                        experiment.id(),
                                        run.point().label(),
                                        run.binding(),
                                        run.series().seconds(),
                                        run.series().throughput().stream()
                                                .map(rate -> scale * rate / 1e6)
                                                .toList())))
                        .toList())
                .orElse(List.of());
    }
}
