package io.reachbench.server.engine.rocksdb;

import io.reachbench.api.RunFailedException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/**
 * Loads RocksDB's shared library and deletes the unpacked copy at once. RocksDB's own loader waits for a clean exit, so
 * every killed process would leave some 15 MB behind.
 */
final class NativeLibrary {
    private static final String DIRECTORY_PREFIX = "reachbench-rocksdb-";
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

    private static boolean loaded;

    private NativeLibrary() {}

    static synchronized void load() {
        if (loaded) {
            return;
        }
        Path parent = Path.of(Objects.requireNonNullElse(
                System.getenv("ROCKSDB_SHAREDLIB_DIR"), System.getProperty("java.io.tmpdir")));
        try {
            removeAbandoned(parent);
            File directory = Files.createTempDirectory(parent, DIRECTORY_PREFIX).toFile();
            directory.deleteOnExit();
            try {
                NativeLibraryLoader.getInstance().loadLibrary(directory.getPath());
                RocksDB.loadLibrary();
            } finally {
                remove(directory);
            }
        } catch (IOException | UnsatisfiedLinkError | RuntimeException e) {
            throw new RunFailedException(
                    "cannot load RocksDB's native library by way of " + parent + " (" + e
                            + "); ROCKSDB_SHAREDLIB_DIR names another directory, which must allow execution",
                    e);
        }
        loaded = true;
    }

    /** What a process left that was killed while it unpacked the library, or ran where a loaded file cannot go. */
    private static void removeAbandoned(Path parent) {
        long cutoff = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        for (File directory : list(parent.toFile(), DIRECTORY_PREFIX)) {
            if (Files.isDirectory(directory.toPath(), LinkOption.NOFOLLOW_LINKS) && directory.lastModified() < cutoff) {
                remove(directory);
            }
        }
    }

    /** Best effort: a file that stays does no harm to the run. */
    private static void remove(File directory) {
        for (File library : list(directory, "librocksdbjni")) {
            library.delete();
        }
        directory.delete();
    }

    private static File[] list(File directory, String prefix) {
        return Objects.requireNonNullElse(directory.listFiles((unused, name) -> name.startsWith(prefix)), new File[0]);
    }
}
