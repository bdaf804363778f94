package io.reachbench.server.datadir;

import io.reachbench.api.BadInputException;
import io.reachbench.files.LockFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** The locks that one user of a data directory holds. */
final class FileLocks implements Closeable {
    private static final Duration GUARD_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration GUARD_RETRY = Duration.ofMillis(5);

    private final Map<Path, LockFile> held = new HashMap<>();

    static Path guardFile(Path datadir) {
        return datadir.resolve("reachbench.lock");
    }

    /** Waits for the lock under which a data directory is checked and changed. It is held only for that long. */
    void guard(Path datadir) throws IOException {
        long start = System.nanoTime();
        while (!tryLock(guardFile(datadir))) {
            if (System.nanoTime() - start > GUARD_TIMEOUT.toNanos()) {
                throw new BadInputException("data directory " + datadir + " is in use: another process has held "
                        + guardFile(datadir) + " for " + GUARD_TIMEOUT.toSeconds() + " s");
            }
            LockSupport.parkNanos(GUARD_RETRY.toNanos());
        }
    }

    /** Creates nothing. A partition without a lock file cannot be in use. */
    void lockExisting(List<PartitionPaths> partitions) throws IOException {
        for (PartitionPaths partition : partitions) {
            if (Files.exists(partition.lock())) {
                lock(partition);
            }
        }
    }

    void lock(PartitionPaths partition) throws IOException {
        if (!tryLock(partition.lock())) {
            throw new BadInputException("data directory " + partition.datadir() + " is in use: a running server holds "
                    + partition.lock() + "; stop it, or choose another datadir");
        }
    }

    private boolean tryLock(Path file) throws IOException {
        if (!held.containsKey(file)) {
            LockFile.tryLock(file).ifPresent(lock -> held.put(file, lock));
        }
        return held.containsKey(file);
    }

    /** Hands the locks to a new owner, and leaves this one empty. */
    FileLocks transfer() {
        FileLocks owner = new FileLocks();
        owner.held.putAll(held);
        held.clear();
        return owner;
    }

    @Override
    public void close() {
        held.values().forEach(LockFile::close);
        held.clear();
    }
}
