package io.reachbench.client.rack;

import io.reachbench.protocol.control.RecordFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IOFunction;

/**
 * One client's preserved records in a memory-mapped file. What is stored there is the kernel's at once, so it survives
 * any kill of the process. The file is locked while its client lives.
 */
public final class RecordFile implements RecordStore {
    /** Closing any descriptor of a file drops this process's lock on it, so it must not open its own files again. */
    private static final Set<Long> OPEN_HERE = ConcurrentHashMap.newKeySet();

    private static final int ZEROS_BYTES = 1 << 16;

    private final long client;
    private final RecordFolder folder;
    private final Path path;
    private final FileChannel channel;
    private long length;

    /** Creates the file as {@code draft}, and names it {@code path} once it is locked. */
    RecordFile(long client, RecordFolder folder, long home, Path draft, Path path) throws IOException {
        this.client = client;
        this.folder = folder;
        this.path = path;
        channel = FileChannel.open(
                draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
        OPEN_HERE.add(client);
        try {
            channel.lock();
            grow(RecordLayout.HEADER_BYTES).putLong(RecordLayout.HOME_AT, home);
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            close(true);
            Files.deleteIfExists(draft);
            throw e;
        }
    }

    /** Gives the content of a dead client's file to {@code reader}. Throws also if the client is alive. */
    static synchronized <T> T ofDeadClient(long client, Path path, IOFunction<ByteBuffer, T> reader)
            throws IOException {
        try (FileChannel file = OPEN_HERE.contains(client) ? null : FileChannel.open(path)) {
            if (file == null || file.tryLock(0, Long.MAX_VALUE, true) == null) {
                throw new IOException("its process is alive, but silent; let it go on, or kill it");
            }
            return reader.apply(file.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(file.size(), Integer.MAX_VALUE)));
        }
    }

    @Override
    public long client() {
        return client;
    }

    @Override
    public RecordFolder folder() {
        return folder;
    }

    /** Zeros are written first, because a store to a mapped page that the disk has no room for cannot fail cleanly. */
    @Override
    public ByteBuffer grow(int bytes) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(ZEROS_BYTES);
        while (length < bytes) {
            length += channel.write(zeros.clear().limit((int) Math.min(ZEROS_BYTES, bytes - length)), length);
        }
        return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
    }

    /**
     * The buffers must not be used afterwards.
     *
     * @param keep whether the file stays for a replay. One that cannot be removed does too, which is harmless
     */
    public void close(boolean keep) {
        try (channel) {
            if (!keep) {
                Files.delete(path);
                // The mapping lasts until it is collected, and would keep the disk's blocks until then.
                channel.truncate(0);
            }
        } catch (IOException e) {
            // The next replay finds that the servers have its records, and removes it.
        } finally {
            OPEN_HERE.remove(client);
        }
    }
}
