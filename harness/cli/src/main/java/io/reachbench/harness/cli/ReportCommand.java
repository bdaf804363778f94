package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.report.figure.FigureSet;
import io.reachbench.harness.report.page.PageExport;
import io.reachbench.harness.report.page.PageKind;
import io.reachbench.harness.report.page.ResultSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = {
            "Make report.html, CSV files and histogram logs from saved results, or figures for a paper.",
            "Several result files are set side by side."
        },
        footer = {
            "",
            "Examples:",
            "  ycsb report results/scaling/results.json",
            "  ycsb report results/before results/after --out results/both",
            "  ycsb report results/scaling --figures paper/figures"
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

    @Option(
            names = "--figures",
            paramLabel = "DIR",
            description =
                    "Write each chart there as SVG and PDF, and each table as LaTeX and Markdown. It also takes the folder of reproduce"
                            + " or analyze. The report is then made only with --out.")
    @Nullable
    Path figures;

    @Override
    public Integer call() throws IOException {
        Optional<PageKind> other = Stream.of(PageKind.REPRODUCTION, PageKind.ANALYSIS)
                .filter(kind -> Files.exists(fileIn(paths.get(0), kind))
                        && fileIn(paths.get(0), kind).endsWith(kind.dataFile()))
                .findFirst();
        if (figures != null && out == null && paths.size() == 1 && other.isPresent()) {
            write(PageExport.of(other.get(), fileIn(paths.get(0), other.get())), figures);
            return 0;
        }
        if (paths.size() > MAX_FILES) {
            throw new BadInputException(paths.size() + " result files: at most " + MAX_FILES + " fit side by side");
        }
        List<Path> files =
                paths.stream().map(path -> fileIn(path, PageKind.REPORT)).toList();
        List<ResultSource> results =
                ResultSource.read(files, Runtime.getRuntime().maxMemory());
        if (figures != null) {
            write(PageExport.of(results), figures);
            if (out == null) {
                return 0;
            }
        }
        Path beside = files.size() > 1
                ? null
                : Objects.requireNonNullElse(files.get(0).getParent(), Path.of("."));
        try (OutputFolder folder = OutputFolder.open(out == null ? beside : out, ycsb.messages::say)) {
            ycsb.out.println(folder.report(results));
        }
        return 0;
    }

    private void write(FigureSet set, Path place) {
        try (OutputFolder folder = OutputFolder.open(place, ycsb.messages::say)) {
            ycsb.out.println(folder.figures(set));
        }
    }

    private static Path fileIn(Path given, PageKind kind) {
        return Files.isDirectory(given) ? given.resolve(kind.dataFile()) : given;
    }
}
