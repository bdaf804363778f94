package io.reachbench.harness.experiment;

import io.reachbench.api.BadInputException;
import io.reachbench.files.Directories;
import io.reachbench.files.LockFile;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;

/**
 * A new directory for one run's data, which is removed with all that is in it. While it is in use, a file beside
 * it is locked. The system releases the lock however the process ends, so a later command can tell what is abandoned.
 */
public final class ScratchDirectory implements AutoCloseable {
    private static final String PREFIX = "reachbench-data-";

    private static final String LOCK = ".lock";

    private final Path path;
    private final LockFile lock;
    private final Consumer<String> warnings;
    private final Consumer<Path> beforeRemoval;

    /** Makes it in {@code place}, or in the nearest directory above that exists. */
    public ScratchDirectory(Path place, Consumer<String> warnings) {
        this(place, warnings, directory -> {});
    }

    /** @param beforeRemoval removes whatever belongs to the directory elsewhere */
    public ScratchDirectory(Path place, Consumer<String> warnings, Consumer<Path> beforeRemoval) {
        this.warnings = warnings;
        this.beforeRemoval = beforeRemoval;
        Path parent = nearestDirectory(place);
        try {
            Path lockFile = Files.createTempFile(parent, PREFIX, LOCK);
            lock = LockFile.tryLock(lockFile).orElseThrow(() -> new IOException(lockFile + " is locked"));
            path = Files.createDirectory(
                    directoryOf(lockFile),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot make a directory for the run's data in " + parent + ": " + FileErrors.reason(e), e);
        }
        if (isInMemory(parent)) {
            warnings.accept("The data is in " + parent + ", which is memory and not a disk. Set datadir to move it.");
        }
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        beforeRemoval.accept(path);
        remove(path, warnings);
        try {
            lock.delete();
        } catch (IOException e) {
            warnings.accept("Could not remove " + path + LOCK + ": " + FileErrors.reason(e));
        }
    }

    /** Removes those of this user's that were made for {@code place} by processes which have ended. */
    public static void removeAbandoned(Path place, Consumer<String> warnings, Consumer<Path> beforeRemoval) {
        Path parent = nearestDirectory(place);
        try (DirectoryStream<Path> lockFiles = Files.newDirectoryStream(parent, PREFIX + "*" + LOCK)) {
            for (Path lockFile : lockFiles) {
                removeIfAbandoned(lockFile, warnings, beforeRemoval);
            }
        } catch (IOException | DirectoryIteratorException e) {
            warnings.accept("Could not look for abandoned data in " + parent + ": " + e.getMessage());
        }
    }

    private static void removeIfAbandoned(Path lockFile, Consumer<String> warnings, Consumer<Path> beforeRemoval)
            throws IOException {
        Path directory = directoryOf(lockFile);
        // The directory is made only once its lock is held.
        if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
                || !Files.getOwner(directory).getName().equals(System.getProperty("user.name"))) {
            return;
        }
        try (LockFile abandoned = LockFile.tryLock(lockFile).orElse(null)) {
            if (abandoned != null) {
                beforeRemoval.accept(directory);
                remove(directory, warnings);
                abandoned.delete();
            }
        }
    }

    private static Path directoryOf(Path lockFile) {
        String name = String.valueOf(lockFile.getFileName());
        return lockFile.resolveSibling(name.substring(0, name.length() - LOCK.length()));
    }

    private static Path nearestDirectory(Path place) {
        Path directory = place.toAbsolutePath();
        while (!Files.isDirectory(directory) && directory.getParent() != null) {
            directory = directory.getParent();
        }
        return directory;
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
        try {
            Directories.deleteTree(path);
        } catch (IOException e) {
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
