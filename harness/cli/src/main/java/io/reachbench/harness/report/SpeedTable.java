package io.reachbench.harness.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.config.Machine;
import io.reachbench.harness.speed.Standing;
import io.reachbench.harness.speed.Window;
import java.io.PrintWriter;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** What {@code speed} prints, and its {@code speed.json}. */
public final class SpeedTable {
    private SpeedTable() {}

    public static void print(PrintWriter out, List<Standing> standings, Window window) {
        Machine machine = Machine.current();
        out.printf(
                Locale.ROOT,
                "Each run: %d s after %d s of warm-up (%s)%n%n",
                window.seconds(),
                window.warmupSeconds(),
                machine.describe());
        Grid grid = new Grid(2);
        grid.add("ours", "beside", "op/s", "op/s beside", "ratio", "range", "target", "");
        for (Standing standing : standings) {
            if (standing.skipped().isEmpty()) {
                DoubleSummaryStatistics ratios = standing.pairs().stream()
                        .mapToDouble(Standing.Pair::ratio)
                        .summaryStatistics();
                grid.add(
                        standing.contest().ours(),
                        standing.contest().beside(),
                        Cells.whole(standing.median(Standing.Pair::ours)),
                        Cells.whole(standing.median(Standing.Pair::beside)),
                        String.format(Locale.ROOT, "%.2fx", standing.median(Standing.Pair::ratio)),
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

    public static String json(List<Standing> standings, Window window) {
        ObjectNode root = JsonNodeFactory.instance.objectNode().put("schema", 1);
        root.put("version", Installation.version()).put("commit", Installation.commit());
        root.set("machine", ResultsFile.tree(Machine.current()));
        root.set("window", ResultsFile.tree(window));
        ArrayNode contests = root.putArray("contests");
        for (Standing standing : standings) {
            ObjectNode contest = contests.addObject()
                    .put("name", standing.contest().key())
                    .put("target", standing.contest().target());
            if (standing.skipped().isEmpty()) {
                contest.put("ratio", standing.median(Standing.Pair::ratio))
                        .put("ours", standing.oursCommand())
                        .put("beside", standing.besideCommand())
                        .set("pairs", ResultsFile.tree(standing.pairs()));
            } else {
                contest.put("skipped", standing.skipped());
            }
        }
        return root.toPrettyString() + "\n";
    }
}
