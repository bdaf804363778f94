package io.reachbench.harness.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Writes the files of a report, which docs/guides/report.md describes, into an empty folder. */
public final class ReportWriter {
    private static final int MAX_NAME_CHARS = 60;

    private interface Content {
        void writeTo(Writer out) throws IOException;
    }

    private ReportWriter() {}

    /** Returns the path of the page. Several files are set side by side. */
    public static Path write(List<ResultSource> sources, Path folder) throws IOException {
        CsvTables tables = new CsvTables(sources);
        create(folder.resolve("points.csv"), tables::points);
        create(folder.resolve("runs.csv"), tables::runs);
        create(folder.resolve("servers.csv"), tables::servers);
        create(folder.resolve("series.csv"), tables::series);
        create(folder.resolve("roles.csv"), tables::roles);
        for (ResultSource.Run run : ResultSource.runs(sources)) {
            String log = run.record().intervalLog();
            if (!log.isEmpty()) {
                Path logs = Files.createDirectories(folder.resolve("histograms"));
                create(logs.resolve(logName(run)), out -> out.write(log));
            }
        }
        return create(folder.resolve("report.html"), out -> ReportPage.write(sources, out));
    }

    private static String logName(ResultSource.Run run) {
        String words = (run.record().binding() + "-" + run.record().mode()).replaceAll("[^\\w-]", "_");
        return String.format(
                Locale.ROOT,
                "run-%03d-%s.hlog",
                run.number(),
                words.substring(0, Math.min(words.length(), MAX_NAME_CHARS)));
    }

    private static Path create(Path file, Content content) throws IOException {
        // Unlike Files.newBufferedWriter, this writes '?' for half a surrogate pair instead of failing.
        try (Writer out = new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file), UTF_8))) {
            content.writeTo(out);
        }
        return file;
    }
}
