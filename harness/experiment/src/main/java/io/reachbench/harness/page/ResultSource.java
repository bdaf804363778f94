package io.reachbench.harness.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A result file, under a short name that tells it from the others in the same report. */
record ResultSource(String name, ObjectNode json) {
    /** A run, with the number from 1 that the page, the tables and the histogram logs all give it. */
    record Run(ResultSource source, int number, JsonNode json) {}

    static List<ResultSource> of(List<SavedResults> files) {
        List<String> names = files.stream().map(results -> name(results.file())).toList();
        List<ResultSource> sources = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String suffix = Collections.frequency(names, names.get(i)) > 1 ? " #" + (i + 1) : "";
            sources.add(new ResultSource(names.get(i) + suffix, files.get(i).json()));
        }
        return sources;
    }

    static List<Run> runs(List<ResultSource> sources) {
        List<Run> runs = new ArrayList<>();
        sources.forEach(source ->
                source.json.path("runs").forEach(run -> runs.add(new Run(source, runs.size() + 1, run))));
        return runs;
    }

    /** Nearly every file is called results.json, and then its folder's name says more. */
    private static String name(Path file) {
        Path path = file.toAbsolutePath().normalize();
        int last = path.getNameCount() - 1;
        return last > 0 && path.endsWith("results.json")
                ? path.getName(last - 1).toString()
                : path.getName(last).toString().replaceFirst("\\.json$", "");
    }
}
