package io.reachbench.harness.report.page;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.reachbench.api.Role;
import io.reachbench.harness.report.SimulationText;
import io.reachbench.harness.results.PointRecord;
import io.reachbench.harness.results.ResultsFile;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.harness.results.RunMark;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.RunSeries;
import java.util.Collections;
import java.util.List;

/**
 * The part of the results that goes into the page. Every server's counters for every second would make a large sweep
 * too big to open or to send, so the page keeps those of the busiest server and leaves the rest to roles.csv. Seeds
 * become text, since JavaScript would round them and the run could not be repeated with what the page shows.
 */
final class PageData {
    private PageData() {}

    static ObjectNode of(ResultSource source) {
        ResultsFile file = source.file();
        ObjectNode json = ResultsJson.object(file.with(file.gains(), List.of(), List.of()));
        // Release 0.2.0 hashed secrets into the fingerprint.
        json.put("name", source.name()).put("seed", Long.toString(file.seed())).remove("fingerprint");
        ObjectNode glossary = json.putObject("glossary");
        for (RunMark mark : RunMark.values()) {
            glossary.putObject(mark.id()).put("words", mark.words()).put("reason", mark.reason());
        }
        for (PointRecord point : file.points()) {
            ObjectNode detailed = ResultsJson.object(point);
            detailed.putArray("figures").addAll(source.figures(point));
            json.withArrayProperty("points").add(detailed);
        }
        file.runs().forEach(run -> json.withArrayProperty("runs").add(run(run)));
        return json;
    }

    private static ObjectNode run(RunRecord run) {
        int busiest = run.serverOps().isEmpty() ? 0 : run.serverOps().indexOf(Collections.max(run.serverOps()));
        List<RunSeries.OfRole> roles = run.series().roles().stream()
                .filter(role -> !role.kind().equalsIgnoreCase(Role.SERVER) || role.index() == busiest)
                .toList();
        ObjectNode json = ResultsJson.object(run).remove(List.of("intervalLog", "roles", "sessions"));
        json.withObjectProperty("series").set("roles", ResultsJson.tree(roles));
        json.set("programCounters", ResultsJson.tree(run.programCounters()));
        if (run.simulation() != null) {
            json.withObjectProperty("simulation").put("text", SimulationText.describe(run.simulation()));
        }
        json.withObjectProperty("plan").put("seed", Long.toString(run.plan().seed()));
        return run.plan().equals(RunRecord.Plan.UNKNOWN) ? json.without("plan") : json;
    }
}
