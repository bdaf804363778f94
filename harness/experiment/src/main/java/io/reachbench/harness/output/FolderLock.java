package io.reachbench.harness.output;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives a folder to one command at a time. The system releases it if that command is killed. */
public final class FolderLock implements Closeable {
    private static final String NAME = ".reachbench.lock";

    /** Closing any channel of a file would drop this process's lock on it, so a held file is never opened again. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Empty if another command has the folder. */
    public static Optional<FolderLock> take(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve(NAME);
        if (!HELD.add(file)) {
            return Optional.empty();
        }
        boolean taken = false;
        FileChannel channel = null;
        try {
            channel = FileChannel.open(file, CREATE, WRITE, LinkOption.NOFOLLOW_LINKS);
            // One that is not empty was deleted by its last holder after we opened it.
            taken = channel.tryLock() != null && channel.size() == 0;
            return taken ? Optional.of(new FolderLock(file, channel)) : Optional.empty();
        } finally {
            if (!taken) {
                HELD.remove(file);
                if (channel != null) {
                    channel.close();
                }
            }
        }
    }

    @Override
    public void close() {
        try (channel) {
            Files.deleteIfExists(file);
            channel.write(ByteBuffer.allocate(1));
        } catch (IOException e) {
            // An empty file that stays behind is taken by the next command.
        } finally {
            HELD.remove(file);
        }
    }
}
