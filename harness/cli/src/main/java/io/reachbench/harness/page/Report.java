package io.reachbench.harness.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.api.RunFailedException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes the files of a report, which docs/report.md describes, in place of those of an earlier one. */
public final class Report {
    private static final Pattern LOG_NAME = Pattern.compile("run-\\d{3,}-[\\w-]*\\.hlog");
    private static final int MAX_NAME_CHARS = 60;

    private interface Content {
        void writeTo(Writer out) throws IOException;
    }

    private Report() {}

    /** Returns the path of the page. Several files are set side by side. */
    public static Path write(List<SavedResults> files, Path folder) {
        List<Source> sources = Source.of(files);
        Tables tables = new Tables(sources);
        try {
            replace(folder.resolve("points.csv"), out -> tables.points(new Csv(out)));
            replace(folder.resolve("runs.csv"), out -> tables.runs(new Csv(out)));
            replace(folder.resolve("servers.csv"), out -> tables.servers(new Csv(out)));
            replace(folder.resolve("series.csv"), out -> tables.series(new Csv(out)));
            replace(folder.resolve("roles.csv"), out -> tables.roles(new Csv(out)));
            logs(Source.runs(sources), folder.resolve("histograms"));
            return replace(folder.resolve("report.html"), out -> ReportPage.write(sources, out));
        } catch (IOException e) {
            throw new RunFailedException("cannot write the report in " + folder + ": " + e, e);
        }
    }

    private static void logs(List<Source.Run> runs, Path folder) throws IOException {
        // A log left by an earlier report would pass for one of this report's runs.
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> earlier = Files.newDirectoryStream(
                    folder,
                    file -> LOG_NAME.matcher(String.valueOf(file.getFileName())).matches())) {
                for (Path file : earlier) {
                    Files.delete(file);
                }
            }
        }
        for (Source.Run run : runs) {
            String log = run.json().path("intervalLog").asText("");
            if (!log.isEmpty()) {
                replace(Files.createDirectories(folder).resolve(logName(run)), out -> out.write(log));
            }
        }
    }

    private static String logName(Source.Run run) {
        String words = (run.json().path("binding").asText() + "-"
                        + run.json().path("mode").asText())
                .replaceAll("[^\\w-]", "_");
        return String.format(
                Locale.ROOT,
                "run-%03d-%s.hlog",
                run.number(),
                words.substring(0, Math.min(words.length(), MAX_NAME_CHARS)));
    }

    /** In one step, so that a full disk or Ctrl-C leaves no half of a file. */
    private static Path replace(Path file, Content content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".tmp");
        try {
            // Unlike Files.newBufferedWriter, this writes '?' for half a surrogate pair instead of failing.
            try (Writer out = new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(draft), UTF_8))) {
                content.writeTo(out);
            }
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
