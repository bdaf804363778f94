package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.report.MarkupTable;
import io.reachbench.harness.report.diff.ResultsDiff;
import io.reachbench.harness.report.diff.Verdict;
import io.reachbench.harness.report.page.ResultSource;
import io.reachbench.harness.results.ResultsJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = {
            "Say whether newer results are worse than older ones.",
            "Prints each figure's change with its 95%% interval, and what differs in settings, build and machine."
        },
        footer = {
            "",
            "Exit status: 0 no regression, 1 a regression, 2 bad input, 3 too noisy to tell.",
            "",
            "Examples:",
            "  ycsb diff results/before results/after",
            "  ycsb diff nightly/monday nightly/tuesday --tolerance 10%% --markdown"
        })
final class DiffCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "OLD",
            description = "A result file, the folder that holds it, or a folder of such folders.")
    Path old;

    @Parameters(index = "1", paramLabel = "NEW", description = "The same. Subfolders are paired by name.")
    Path now;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            converter = Percentage.class,
            description = "The loss that is not yet a regression (default: 5%%).")
    double tolerance = 0.05;

    @Option(names = "--markdown", description = "Print Markdown, as for a pull request.")
    boolean markdown;

    @Override
    public Integer call() {
        Map<String, Path> before = filesIn(old);
        Map<String, Path> after = filesIn(now);
        if (before.keySet().stream().noneMatch(after::containsKey)) {
            throw new BadInputException(old + " and " + now + " have no results of the same name to compare");
        }
        Set<Verdict> verdicts = EnumSet.noneOf(Verdict.class);
        before.forEach((name, file) -> {
            if (!name.isEmpty()) {
                ycsb.out.println((verdicts.isEmpty() ? "" : "\n")
                        + (markdown ? "### " + MarkupTable.markdown(name) : name) + "\n");
            }
            Path other = after.get(name);
            if (other == null) {
                ycsb.out.println("Cannot tell: only OLD has these results.");
            }
            verdicts.add(other == null ? Verdict.UNCLEAR : print(file, other));
        });
        return verdicts.contains(Verdict.REGRESSION)
                ? Ycsb.FAILED
                : verdicts.contains(Verdict.UNCLEAR) ? Ycsb.TOO_NOISY : 0;
    }

    private Verdict print(Path oldFile, Path newFile) {
        List<ResultSource> both = ResultSource.read(
                List.of(oldFile, newFile), Runtime.getRuntime().maxMemory());
        ResultsDiff diff;
        try {
            diff = new ResultsDiff(both.get(0).file(), both.get(1).file(), tolerance);
        } catch (BadInputException e) {
            throw new BadInputException("cannot compare " + oldFile + " with " + newFile + ": " + e.getMessage(), e);
        }
        diff.print(ycsb.out, markdown);
        return diff.verdict();
    }

    /** By the name of their subfolder, which is empty for a single one. */
    private static Map<String, Path> filesIn(Path given) {
        Path own = Files.isDirectory(given) ? given.resolve(ResultsJson.FILE_NAME) : given;
        if (Files.exists(own)) {
            return Map.of("", own);
        }
        Map<String, Path> files = new TreeMap<>();
        for (String name : Objects.requireNonNullElse(given.toFile().list(), new String[0])) {
            Path file = given.resolve(name).resolve(ResultsJson.FILE_NAME);
            if (Files.isRegularFile(file)) {
                files.put(name, file);
            }
        }
        if (files.isEmpty()) {
            throw new BadInputException("cannot read " + own + ": no such file");
        }
        return files;
    }
}
