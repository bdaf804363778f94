package io.reachbench.server.datadir;

import io.reachbench.api.BadInputException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** File locks, which the system releases when their process dies. */
final class FileLocks implements Closeable {
    private static final Duration GUARD_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration GUARD_RETRY = Duration.ofMillis(5);

    /** POSIX drops a process's lock when it closes any descriptor of the file, so a held file is never opened again. */
    private static final Set<Path> HELD_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Map<Path, FileChannel> held = new HashMap<>();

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
        Path key = file.resolveSibling(".").toRealPath().resolve(file.getFileName());
        if (held.containsKey(key)) {
            return true;
        }
        if (!HELD_BY_THIS_PROCESS.add(key)) {
            return false;
        }
        boolean locked = false;
        try {
            held.put(
                    key,
                    FileChannel.open(
                            key, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS));
            // An erase may remove the file meanwhile, and a lock on a removed file keeps nobody out.
            Object opened = identity(key);
            locked = Objects.requireNonNull(held.get(key)).tryLock() != null && opened.equals(identity(key));
            return locked;
        } finally {
            if (!locked) {
                release(key);
            }
        }
    }

    private static Object identity(Path file) throws IOException {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
        } catch (NoSuchFileException e) {
            return new Object();
        }
    }

    private void release(Path key) throws IOException {
        try {
            FileChannel channel = held.remove(key);
            if (channel != null) {
                channel.close();
            }
        } finally {
            HELD_BY_THIS_PROCESS.remove(key);
        }
    }

    /** Hands the locks to a new owner, and leaves this one empty. */
    FileLocks transfer() {
        FileLocks owner = new FileLocks();
        owner.held.putAll(held);
        held.clear();
        return owner;
    }

    @Override
    public void close() throws IOException {
        for (Path key : List.copyOf(held.keySet())) {
            release(key);
        }
    }
}
