package io.reachbench.harness.speed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.report.Cells;
import io.reachbench.harness.report.Grid;
import io.reachbench.harness.results.MachineDescription;
import io.reachbench.harness.results.ResultsJson;
import java.io.PrintWriter;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** What {@code speed} prints, and its {@code speed.json}. */
public final class SpeedTable {
    private SpeedTable() {}

    public static void print(PrintWriter out, List<SpeedResult> standings, MeasuredPeriod window) {
        MachineDescription machine = Installation.machine();
        out.printf(
                Locale.ROOT,
                "Each run: %d s after %d s of warm-up (%s)%n%n",
                window.seconds(),
                window.warmupSeconds(),
                machine.describe());
        Grid grid = new Grid(2);
        grid.add("ours", "beside", "op/s", "op/s beside", "ratio", "range", "target", "");
        for (SpeedResult standing : standings) {
            if (standing.skipped().isEmpty()) {
                DoubleSummaryStatistics ratios = standing.pairs().stream()
                        .mapToDouble(SpeedResult.Pair::ratio)
                        .summaryStatistics();
                grid.add(
                        standing.contest().ours(),
                        standing.contest().beside(),
                        Cells.whole(standing.median(SpeedResult.Pair::ours)),
                        Cells.whole(standing.median(SpeedResult.Pair::beside)),
                        String.format(Locale.ROOT, "%.2fx", standing.median(SpeedResult.Pair::ratio)),
                        String.format(Locale.ROOT, "%.2f-%.2f", ratios.getMin(), ratios.getMax()),
                        String.format(Locale.ROOT, "%.2fx", standing.contest().target()),
                        standing.met() ? "met" : "missed");
            }
        }
        grid.print(out);
        out.println();
        out.println("Each figure is a median over the pairs. The ratio is the median of the pairs' own ratios.");
        standings.stream()
                .filter(standing -> !standing.skipped().isEmpty())
                .forEach(standing ->
                        out.println(standing.contest().key() + " was not measured: " + standing.skipped() + "."));
    }

    public static String json(List<SpeedResult> standings, MeasuredPeriod window) {
        ObjectNode root = JsonNodeFactory.instance.objectNode().put("schema", 1);
        root.put("version", Installation.version()).put("commit", Installation.commit());
        root.set("machine", ResultsJson.tree(Installation.machine()));
        root.set("window", ResultsJson.tree(window));
        ArrayNode contests = root.putArray("contests");
        for (SpeedResult standing : standings) {
            ObjectNode contest = contests.addObject()
                    .put("name", standing.contest().key())
                    .put("target", standing.contest().target());
            if (standing.skipped().isEmpty()) {
                contest.put("ratio", standing.median(SpeedResult.Pair::ratio))
                        .put("ours", standing.oursCommand())
                        .put("beside", standing.besideCommand())
                        .set("pairs", ResultsJson.tree(standing.pairs()));
            } else {
                contest.put("skipped", standing.skipped());
            }
        }
        return root.toPrettyString() + "\n";
    }
}
