package io.reachbench.runtime.threads;

import io.reachbench.api.RunFailedException;
import io.reachbench.files.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * A name in {@code datadir} for an engine that keeps nothing, which exists only if a log is written there. Closing
 * removes it, and {@code datadir} too if that was made for it.
 */
public final class UnusedDataPath implements AutoCloseable {
    private final Path datadir;
    private final Path own;
    private final boolean datadirExisted;

    public UnusedDataPath(Path datadir) {
        this.datadir = datadir;
        own = datadir.resolve("scratch-" + UUID.randomUUID());
        datadirExisted = Files.exists(datadir);
    }

    public Path resolve(String name) {
        return own.resolve(name);
    }

    @Override
    public void close() {
        if (!Files.exists(own)) {
            return;
        }
        try {
            Directories.deleteTree(own);
        } catch (IOException e) {
            throw new RunFailedException("cannot remove " + own + ": " + e.getMessage(), e);
        }
        // This fails, as it should, if another process has put something there since.
        var unused = !datadirExisted && datadir.toFile().delete();
    }
}
