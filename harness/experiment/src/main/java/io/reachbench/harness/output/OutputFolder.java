package io.reachbench.harness.output;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.files.Directories;
import io.reachbench.files.LockFile;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.report.figure.FigureSet;
import io.reachbench.harness.report.page.ReportWriter;
import io.reachbench.harness.report.page.ResultSource;
import io.reachbench.harness.results.Results;
import io.reachbench.harness.results.ResultsJson;
import io.reachbench.text.FileErrors;
import io.reachbench.text.Secrets;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which a command saves its results. It is locked against other commands, and is made before any run, so
 * that a bad path or a full disk does not waste one.
 */
public final class OutputFolder implements AutoCloseable {
    /** The page alone takes more than half of this. */
    private static final long MIN_FREE_BYTES = 2 << 20;

    private static final String DRAFT = ".reachbench.report";

    private static final Pattern FIGURE = Pattern.compile(FigureSet.SIGNATURE, Pattern.LITERAL);

    private final Path path;
    private final List<File> made;
    private final LockFile lock;
    private final Consumer<String> notes;
    private EarlierFiles earlier;
    private List<ResultKind> movedAside = List.of();
    private boolean ownsResults;
    private boolean saved;
    private int profiles;

    private OutputFolder(Path path, List<File> made, LockFile lock, Consumer<String> notes) {
        this.path = path;
        this.made = made;
        this.lock = lock;
        this.notes = notes;
        earlier = new EarlierFiles(notes);
    }

    /**
     * Then call {@link #startAnew}, {@link #resume}, {@link #report} or {@link #figures}.
     *
     * @param named null for a new folder under {@code results/}, named for the time
     * @param notes is told where files are moved or written
     */
    public static OutputFolder open(@Nullable Path named, Consumer<String> notes) {
        Path path = named == null ? Path.of("results") : named;
        List<File> made = make(path);
        try {
            if (named == null) {
                path = EarlierFiles.newDatedFolder(path);
                made.add(0, path.toFile());
            }
            if (path.toFile().getUsableSpace() < MIN_FREE_BYTES) {
                throw new IOException("its disk is full. Results need 2 MB or more");
            }
            LockFile lock = LockFile.tryLock(path.resolve(".reachbench.lock"))
                    .orElseThrow(() -> new IOException("another command is writing there. Choose another --out"));
            return new OutputFolder(path, made, lock, notes);
        } catch (IOException e) {
            removeIfEmpty(made);
            throw refusal(path, e);
        }
    }

    public Path path() {
        return path;
    }

    /** Moves the results of an earlier command into a subfolder. Refuses a folder with a user's file in their place. */
    public void startAnew(List<ResultKind> kinds) {
        for (Path entry : find(kinds)) {
            try {
                earlier.keep(path, entry);
                movedAside = kinds;
            } catch (IOException e) {
                throw refusal(path, e);
            }
        }
    }

    /** As {@link #startAnew}, unless there is a {@code results.json}, which the caller must take up or refuse. */
    public void resume() {
        ownsResults = find(ResultKind.RUN).contains(resultsFile());
        if (!ownsResults) {
            startAnew(ResultKind.RUN);
        }
    }

    /** Refuses a folder with any other file in the place of these, which the caller will replace. */
    public void requireOurs(List<ResultKind> kinds) {
        var unused = find(kinds);
    }

    /** A file for the recording of the run that {@code step} announced. */
    public Path newProfileFile(String step) {
        String run = step.split(",? (at|until) ", -1)[0];
        Path file;
        // A resumed sweep has recordings already.
        do {
            String name = (++profiles + " " + run).replaceAll("[^A-Za-z0-9]+", "-");
            file = path.resolve("profile-" + name.substring(0, Math.min(60, name.length())) + ".jfr");
        } while (Files.exists(file));
        return file;
    }

    /** Writes {@code results.json}, with what the command was given and has said so far. */
    public Path save(
            Results results, Secrets secrets, List<String> command, boolean interrupted, List<String> warnings) {
        try {
            if (!ownsResults) {
                // This command's own exportfile may have the name.
                earlier.keep(resultsFile());
            }
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + resultsFile() + ": " + FileErrors.reason(e), e);
        }
        ownsResults = true;
        results.mask(secrets);
        Path file = ResultsJson.write(
                path,
                results.toFile(
                        Installation.version(),
                        Installation.commit(),
                        command,
                        Installation.machine(),
                        interrupted,
                        warnings));
        saved = true;
        return file;
    }

    /** Writes a whole report, moves an earlier one that differs from it into a subfolder, and returns the page. */
    public Path report(List<ResultSource> results) {
        List<Path> old = find(ResultKind.REPORT);
        Path draft = path.resolve(DRAFT);
        try {
            Directories.deleteTree(draft);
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

    /** Writes charts and tables, moves each earlier one that differs into a subfolder, and returns their list. */
    public Path figures(FigureSet figures) {
        Path draft = path.resolve(DRAFT);
        try {
            Directories.deleteTree(draft);
            List<Path> names = figures.write(Files.createDirectory(draft));
            names.forEach(name -> EarlierFiles.requireOurs(path.resolve(name), FIGURE));
            for (Path name : names) {
                Path target = path.resolve(name);
                if (Files.isRegularFile(target) && Files.mismatch(target, draft.resolve(name)) < 0) {
                    continue;
                }
                if (Files.isRegularFile(target)) {
                    earlier.keep(path, target);
                }
                Files.createDirectories(target.resolveSibling(""));
                Files.move(draft.resolve(name), target);
            }
            return path.resolve(FigureSet.INDEX);
        } catch (IOException e) {
            throw new RunFailedException("cannot write the figures in " + path + ": " + FileErrors.reason(e), e);
        } finally {
            FileUtils.deleteQuietly(draft.toFile());
        }
    }

    /** Writes the report of what was saved last. A command that wrote nothing leaves the folder as it found it. */
    @Override
    public void close() {
        try {
            if (saved) {
                reportSaved();
            } else if (!movedAside.isEmpty()
                    && ResultKind.find(path, movedAside).isEmpty()) {
                earlier.putBack();
            }
        } catch (IOException e) {
            throw new RunFailedException(
                    "cannot move the earlier results back to " + path + ": " + FileErrors.reason(e), e);
        } finally {
            // A lock file that stays behind is taken by the next command.
            IOUtils.closeQuietly(lock::delete);
            removeIfEmpty(made);
        }
    }

    private Path resultsFile() {
        return path.resolve(ResultsJson.FILE_NAME);
    }

    private void reportSaved() {
        try {
            notes.accept("Report: " + report(ResultSource.read(List.of(resultsFile()))));
        } catch (BadInputException e) {
            throw new RunFailedException(String.valueOf(e.getMessage()), e);
        } catch (OutOfMemoryError e) {
            throw new RunFailedException(
                    "the results are saved, but their report needs more memory than a run has. Make it with: ycsb report "
                            + path,
                    e);
        }
    }

    /** Finds results of these kinds. Whatever is moved aside from now on goes into a new subfolder. */
    private List<Path> find(List<ResultKind> kinds) {
        earlier = new EarlierFiles(notes);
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
