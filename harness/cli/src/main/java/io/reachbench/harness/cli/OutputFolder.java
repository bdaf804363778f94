package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.output.EarlierFiles;
import io.reachbench.harness.output.FolderLock;
import io.reachbench.harness.output.ResultKind;
import io.reachbench.harness.report.page.ReportWriter;
import io.reachbench.harness.report.page.ResultSource;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.text.FileErrors;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a command saves its results, and which no other command has meanwhile. It is made before any run, so that a bad
 * path or a full disk wastes none.
 */
final class OutputFolder implements AutoCloseable {
    /** The page alone takes more than half of this. */
    private static final long MIN_FREE_BYTES = 2 << 20;

    private static final String DRAFT = ".reachbench.report";

    private final Path path;
    private final List<File> made;
    private final FolderLock lock;
    private EarlierFiles earlier = new EarlierFiles(note -> {});
    private List<ResultKind> movedAside = List.of();
    private boolean ownsResults;
    private @Nullable Runnable report;

    private OutputFolder(Path path, List<File> made, FolderLock lock) {
        this.path = path;
        this.made = made;
        this.lock = lock;
    }

    /** Then call {@link #startAnew} or {@link #resume}. */
    static OutputFolder at(Path path) {
        return open(path, make(path));
    }

    /** A new folder under {@code results/}, named for the time. */
    static OutputFolder fresh() {
        Path results = Path.of("results");
        List<File> made = make(results);
        try {
            Path path = EarlierFiles.newDatedFolder(results);
            made.add(0, path.toFile());
            return open(path, made);
        } catch (IOException e) {
            throw refusal(results, e);
        }
    }

    Path path() {
        return path;
    }

    /** Moves the results of an earlier command into a subfolder. Refuses a folder with a user's file in their place. */
    void startAnew(Messages messages) {
        startAnew(messages, ResultKind.RUN);
    }

    void startAnew(Messages messages, List<ResultKind> kinds) {
        for (Path entry : inspect(messages, kinds)) {
            try {
                earlier.keep(path, entry);
                movedAside = kinds;
            } catch (IOException e) {
                throw refusal(path, e);
            }
        }
    }

    /** As {@link #startAnew}, unless there is a {@code results.json}, which the caller must take up or refuse. */
    void resume(Messages messages) {
        ownsResults = inspect(messages, ResultKind.RUN).contains(resultsFile());
        if (!ownsResults) {
            startAnew(messages);
        }
    }

    Path save(Ycsb ycsb, Results results) {
        try {
            if (!ownsResults) {
                // This command's own exportfile may have the name.
                earlier.keep(resultsFile());
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + resultsFile() + ": " + FileErrors.reason(e), e);
        }
        ownsResults = true;
        results.mask(ycsb.messages().secrets());
        Path file = ResultsJson.write(
                path,
                results.toFile(
                        Installation.version(),
                        Installation.commit(),
                        ycsb.arguments(),
                        Installation.machine(),
                        ycsb.interruption().requested(),
                        ycsb.messages().warnings()));
        report = () -> reportSaved(file, ycsb.messages());
        return file;
    }

    /** Writes a whole report, moves an earlier one that differs from it into a subfolder, and returns the page. */
    Path report(List<ResultSource> results, Messages messages) {
        List<Path> old = inspect(messages, ResultKind.REPORT);
        Path draft = path.resolve(DRAFT);
        try {
            FileUtils.deleteDirectory(draft.toFile());
            Path page = path.resolve(draft.relativize(ReportWriter.write(results, Files.createDirectory(draft))));
            List<Path> written = ResultKind.find(draft, ResultKind.REPORT);
            if (!areSame(old, written, draft)) {
                for (Path file : old) {
                    earlier.keep(path, file);
                }
                for (Path file : written) {
                    Path target = path.resolve(draft.relativize(file));
                    Files.createDirectories(target.resolveSibling(""));
                    Files.move(file, target);
                }
            }
            return page;
        } catch (IOException e) {
            throw new RunFailedException("cannot write the report in " + path + ": " + FileErrors.reason(e), e);
        } finally {
            FileUtils.deleteQuietly(draft.toFile());
        }
    }

    /** Writes the report of what was saved last. A command that wrote nothing leaves the folder as it found it. */
    @Override
    public void close() {
        try (lock) {
            if (report != null) {
                report.run();
            } else if (!movedAside.isEmpty()
                    && ResultKind.find(path, movedAside).isEmpty()) {
                earlier.putBack();
            }
        } catch (IOException e) {
            throw new RunFailedException(
                    "cannot move the earlier results back to " + path + ": " + FileErrors.reason(e), e);
        } finally {
            removeIfEmpty(made);
        }
    }

    private Path resultsFile() {
        return path.resolve(ResultsJson.FILE_NAME);
    }

    private void reportSaved(Path file, Messages messages) {
        try {
            messages.say("Report: " + report(ResultSource.read(List.of(file)), messages));
        } catch (BadInputException e) {
            throw new RunFailedException(String.valueOf(e.getMessage()), e);
        } catch (OutOfMemoryError e) {
            throw new RunFailedException(
                    "the results are saved, but their report needs more memory than a run has. Make it with: ycsb report "
                            + path,
                    e);
        }
    }

    private List<Path> inspect(Messages messages, List<ResultKind> kinds) {
        earlier = new EarlierFiles(messages::say);
        try {
            return ResultKind.find(path, kinds);
        } catch (IOException e) {
            throw refusal(path, e);
        }
    }

    private boolean areSame(List<Path> old, List<Path> written, Path draft) throws IOException {
        boolean same = old.size() == written.size();
        for (int i = 0; same && i < old.size(); i++) {
            same = path.relativize(old.get(i)).equals(draft.relativize(written.get(i)))
                    && Files.mismatch(old.get(i), written.get(i)) < 0;
        }
        return same;
    }

    private static OutputFolder open(Path path, List<File> made) {
        try {
            if (path.toFile().getUsableSpace() < MIN_FREE_BYTES) {
                throw new IOException("its disk is full. Results need 2 MB or more");
            }
            FolderLock lock = FolderLock.take(path)
                    .orElseThrow(() -> new IOException("another command is writing there. Choose another --out"));
            return new OutputFolder(path, made, lock);
        } catch (IOException e) {
            removeIfEmpty(made);
            throw refusal(path, e);
        }
    }

    /** Returns the folders of the path that did not exist, the deepest first. */
    private static List<File> make(Path path) {
        List<File> missing = new ArrayList<>();
        for (Path folder = path.normalize(); folder != null && Files.notExists(folder); folder = folder.getParent()) {
            missing.add(folder.toFile());
        }
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
            }
            return missing;
        } catch (IOException e) {
            throw refusal(path, e);
        }
    }

    private static void removeIfEmpty(List<File> folders) {
        for (File folder : folders) {
            if (!folder.delete()) {
                return;
            }
        }
    }

    private static BadInputException refusal(Path path, IOException e) {
        String why =
                e instanceof FileAlreadyExistsException ? e.getMessage() + " is not a directory" : FileErrors.reason(e);
        return new BadInputException("cannot save results in " + path + ": " + why, e);
    }
}
