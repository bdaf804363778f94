package io.reachbench.harness.speed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.RunFailedException;
import io.reachbench.files.AtomicFiles;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.report.Cells;
import io.reachbench.harness.report.Grid;
import io.reachbench.harness.results.Estimate;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What {@code speed} prints, and its {@code speed.json}. */
public final class SpeedTable {
    private SpeedTable() {}

    public static void print(PrintWriter out, List<SpeedResult> results, MeasuredPeriod period) {
        MachineDescription machine = Installation.machine();
        out.printf(
                Locale.ROOT,
                "Each run: %d s after %d s of warm-up (%s)%n%n",
                period.seconds(),
                period.warmupSeconds(),
                machine.describe());
        Grid grid = new Grid(2);
        grid.add("ours", "beside", "op/s", "op/s beside", "ratio", "range", "target", "");
        for (SpeedResult result : results) {
            if (result.skipped().isEmpty()) {
                Estimate ratios = Estimate.of(result.pairs().stream()
                        .mapToDouble(SpeedResult.Pair::ratio)
                        .toArray());
                grid.add(
                        result.contest().ours,
                        result.contest().beside,
                        Cells.whole(result.median(SpeedResult.Pair::ours)),
                        Cells.whole(result.median(SpeedResult.Pair::beside)),
                        String.format(Locale.ROOT, "%.2fx", ratios.median()),
                        String.format(Locale.ROOT, "%.2f-%.2f", ratios.min(), ratios.max()),
                        String.format(Locale.ROOT, "%.2fx", result.contest().target),
                        result.met() ? "met" : "missed");
            }
        }
        grid.print(out);
        out.println();
        out.println("Each figure is a median over the pairs. The ratio is the median of the pairs' own ratios.");
        results.stream()
                .filter(result -> !result.skipped().isEmpty())
                .forEach(
                        result -> out.println(result.contest().key() + " was not measured: " + result.skipped() + "."));
    }

    public static void save(Path file, List<SpeedResult> results, MeasuredPeriod period) {
        ObjectNode root = JsonNodeFactory.instance.objectNode().put("schema", 1);
        root.put("version", Installation.version()).put("commit", Installation.commit());
        root.set("machine", ResultsJson.tree(Installation.machine()));
        root.set("window", ResultsJson.tree(period));
        ArrayNode contests = root.putArray("contests");
        for (SpeedResult result : results) {
            ObjectNode contest =
                    contests.addObject().put("name", result.contest().key()).put("target", result.contest().target);
            if (result.skipped().isEmpty()) {
                contest.put("ratio", result.median(SpeedResult.Pair::ratio))
                        .put("ours", result.oursCommand())
                        .put("beside", result.besideCommand())
                        .set("pairs", ResultsJson.tree(result.pairs()));
            } else {
                contest.put("skipped", result.skipped());
            }
        }
        try {
            // In one step, so that a disk that fills leaves the comparisons that were saved before.
            AtomicFiles.rename(
                    Files.writeString(file.resolveSibling(".reachbench.speed"), root.toPrettyString() + "\n"), file);
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + file + ": " + FileErrors.reason(e), e);
        }
    }
}
