package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.page.Report;
import io.reachbench.harness.page.SavedResults;
import io.reachbench.harness.report.Results;
import io.reachbench.harness.report.ResultsFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a command saves its results. It is made before any run, so that a bad path wastes none. */
final class OutputFolder implements AutoCloseable {
    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);
    private static final int MAX_NAMES_TRIED = 1000;

    private final Path path;
    private final List<File> made;
    private @Nullable Runnable report;

    private OutputFolder(Path path, List<File> made) {
        this.path = path;
        this.made = made;
    }

    static OutputFolder at(Path path) {
        List<File> missing = missing(path);
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
            }
        } catch (IOException e) {
            throw refusal(path, e);
        }
        if (!Files.isWritable(path)) {
            throw new BadInputException("cannot save results in " + path + ": permission denied");
        }
        return new OutputFolder(path, missing);
    }

    /** A new folder under {@code results/}, named for the time. */
    static OutputFolder fresh() {
        OutputFolder results = at(Path.of("results"));
        String name = NAME.format(LocalDateTime.now(ZoneId.systemDefault()));
        for (int tried = 1; ; tried++) {
            Path path = results.path.resolve(tried == 1 ? name : name + "-" + tried);
            try {
                results.made.add(0, Files.createDirectory(path).toFile());
                return new OutputFolder(path, results.made);
            } catch (IOException e) {
                if (!(e instanceof FileAlreadyExistsException) || tried == MAX_NAMES_TRIED) {
                    throw refusal(path, e);
                }
            }
        }
    }

    Path path() {
        return path;
    }

    Path save(Ycsb ycsb, Results results) {
        Path file = ResultsFile.write(
                path,
                ycsb.arguments(),
                results,
                ycsb.messages().warnings(),
                ycsb.interruption().requested());
        report = () -> ycsb.messages().say("Report: " + Report.write(List.of(SavedResults.read(file)), path));
        return file;
    }

    /** Writes the report of what was saved last, and removes the folders that were made for it if they are empty. */
    @Override
    public void close() {
        if (report != null) {
            report.run();
        }
        for (File folder : made) {
            if (!folder.delete()) {
                return;
            }
        }
    }

    /** The folders of the path that do not exist, the deepest first. */
    private static List<File> missing(Path path) {
        List<File> missing = new ArrayList<>();
        for (Path folder = path.normalize(); folder != null && Files.notExists(folder); folder = folder.getParent()) {
            missing.add(folder.toFile());
        }
        return missing;
    }

    private static BadInputException refusal(Path path, IOException e) {
        String why = e instanceof FileAlreadyExistsException ? e.getMessage() + " is not a directory" : e.toString();
        return new BadInputException("cannot save results in " + path + ": " + why, e);
    }
}
