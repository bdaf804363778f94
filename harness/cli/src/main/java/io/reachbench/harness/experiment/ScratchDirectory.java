package io.reachbench.harness.experiment;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.datadir.DataDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A new directory for one run's data, which is removed with all that is in it. */
public final class ScratchDirectory implements AutoCloseable {
    private static final String PREFIX = "reachbench-data-";

    private final Path path;
    private final Consumer<String> warnings;
    private Runnable beforeRemoval = () -> {};

    /** Makes it in {@code place}, or in the nearest directory above that exists. */
    public ScratchDirectory(Path place, Consumer<String> warnings) {
        this.warnings = warnings;
        Path parent = place.toAbsolutePath();
        while (!Files.isDirectory(parent) && parent.getParent() != null) {
            parent = parent.getParent();
        }
        try {
            path = Files.createTempDirectory(parent, PREFIX);
        } catch (IOException e) {
            throw new BadInputException("cannot make a directory for the run's data in " + parent + ": " + e, e);
        }
        if (isInMemory(parent)) {
            warnings.accept("The data is in " + parent + ", which is memory and not a disk. Set datadir to move it.");
        }
    }

    public Path path() {
        return path;
    }

    /** Has what stands for this directory on the binding's hosts removed with it. */
    public ScratchDirectory standingFor(Binding binding, Settings settings) {
        if (binding instanceof Distributed distributed) {
            beforeRemoval = () -> distributed.discard(settings.with(ServerSettings.DATADIR.name(), path.toString()));
        }
        return this;
    }

    @Override
    public void close() {
        beforeRemoval.run();
        remove(path, warnings);
    }

    /** Removes such a directory if it is there, and refuses any other. */
    public static void remove(Path path, Consumer<String> warnings) {
        if (!String.valueOf(path.getFileName()).startsWith(PREFIX)) {
            throw new BadInputException(path + " is not the data of one run");
        } else if (Files.notExists(path)) {
            return;
        }
        try {
            // A run that failed may have left logs in wal.dir.
            DataDirectory.erase(path);
        } catch (BadInputException e) {
            warnings.accept(String.valueOf(e.getMessage()));
        }
        try (Stream<Path> tree = Files.walk(path)) {
            for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException | UncheckedIOException e) {
            warnings.accept("Could not remove " + path + ": " + e);
        }
    }

    private static boolean isInMemory(Path directory) {
        try {
            return Files.getFileStore(directory).type().equals("tmpfs");
        } catch (IOException e) {
            // Some containers hide their mounts.
            return false;
        }
    }
}
