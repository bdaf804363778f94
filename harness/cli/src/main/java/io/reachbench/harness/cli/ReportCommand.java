package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.report.page.ResultSource;
import io.reachbench.harness.results.ResultsJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = {
            "Make report.html, CSV files and histogram logs from saved results.",
            "Several result files are set side by side."
        },
        footer = {
            "",
            "Examples:",
            "  ycsb report results/scaling/results.json",
            "  ycsb report results/before results/after --out results/both"
        })
final class ReportCommand extends Subcommand {
    /** The charts have this many patterns to tell files apart by. */
    private static final int MAX_FILES = 6;

    @Parameters(
            paramLabel = "RESULTS.json",
            arity = "1..*",
            description = "A result file, or the folder that holds it.")
    List<Path> paths = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the report goes (default: beside a single file, else results/DATE-TIME).")
    @Nullable
    Path out;

    @Override
    public Integer call() {
        if (paths.size() > MAX_FILES) {
            throw new BadInputException(paths.size() + " result files: at most " + MAX_FILES + " fit side by side");
        }
        List<Path> files = paths.stream()
                .map(path -> Files.isDirectory(path) ? path.resolve(ResultsJson.FILE_NAME) : path)
                .toList();
        List<ResultSource> results =
                ResultSource.read(files, Runtime.getRuntime().maxMemory());
        Path beside = files.size() > 1
                ? null
                : Objects.requireNonNullElse(files.get(0).getParent(), Path.of("."));
        try (OutputFolder folder = OutputFolder.open(out == null ? beside : out, ycsb.messages::say)) {
            ycsb.out.println(folder.report(results));
        }
        return 0;
    }
}
