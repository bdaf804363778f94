package io.reachbench.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;

/** An exclusive lock on an empty file, which the system releases however its process ends. */
public final class LockFile implements Closeable {
    /** POSIX drops a process's lock when it closes any descriptor of the file, so a held file is never opened again. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private LockFile(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Creates the file if it is missing. Empty if it is held, by another process or by this one. */
    public static Optional<LockFile> tryLock(Path path) throws IOException {
        Path file = path.resolveSibling(".").toRealPath().resolve(path.getFileName());
        if (!HELD.add(file)) {
            return Optional.empty();
        }
        boolean taken = false;
        FileChannel channel = null;
        try {
            channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
            // A lock on a file that was removed meanwhile keeps nobody out. One that delete() removed is not empty.
            Object opened = identity(file);
            taken = channel.tryLock() != null && opened.equals(identity(file)) && channel.size() == 0;
            return taken ? Optional.of(new LockFile(file, channel)) : Optional.empty();
        } finally {
            if (!taken) {
                IOUtils.closeQuietly(channel);
                HELD.remove(file);
            }
        }
    }

    /** Removes the file, and then releases it. */
    public void delete() throws IOException {
        try (this) {
            Files.deleteIfExists(file);
            channel.write(ByteBuffer.allocate(1));
        }
    }

    @Override
    public void close() {
        if (channel.isOpen()) {
            IOUtils.closeQuietly(channel);
            HELD.remove(file);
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
}
