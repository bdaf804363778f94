package io.reachbench.bindings.replicated;

import io.reachbench.files.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The directory of a group's log segments, term and vote. Ratis 3.2.2 forces those files but never the directory, so
 * after a power loss a new segment could be gone, and a vote forgotten.
 */
final class RaftDirectory {
    /** Longer than a tick of the clock that dates files. Two changes within one tick have the same date. */
    private static final long TICK_MILLIS = 20;

    private final Path path;
    private long forcedDate = Long.MIN_VALUE;

    RaftDirectory(Path path) {
        this.path = path;
    }

    /** Costs one {@code stat} if nothing was created, renamed or deleted since the last call. */
    synchronized void forceIfChanged() throws IOException {
        long now = System.currentTimeMillis();
        long date = Files.getLastModifiedTime(path).toMillis();
        if (date != forcedDate) {
            Directories.force(path);
            // Some file systems count whole seconds.
            long tick = date % 1000 == 0 ? 1000 + TICK_MILLIS : TICK_MILLIS;
            forcedDate = Math.abs(now - date) > tick ? date : Long.MIN_VALUE;
        }
    }
}
