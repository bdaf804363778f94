package io.reachbench.server.wal;

import io.reachbench.server.datadir.LogFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The files of one log. Each is filled with zeros when it is made and reused ever after, so that forcing a batch never
 * has to update the file system's own records. A reused file is not cleared: the engine has all that is left in it.
 */
final class Segments {
    private static final long LARGEST_BYTES = 4 << 20;
    private static final int ZEROS_BYTES = 256 << 10;
    private static final ByteBuffer ZEROS = SegmentFormat.allocate(ZEROS_BYTES);

    private record Sealed(Path file, long lastCommit, long bytes) {}

    private final LogFolder folder;
    private final LogFile.Opener opener;
    private final boolean replayable;
    private final long bytesEach;
    private final Queue<Sealed> sealed = new ConcurrentLinkedQueue<>();
    private final AtomicLong sealedBytes = new AtomicLong();
    private final Queue<Path> free = new ConcurrentLinkedQueue<>();
    private int count;

    /** @param replayable whether the data is incomplete without these files */
    Segments(LogFolder folder, LogFile.Opener opener, long limitBytes, boolean replayable) {
        this.folder = folder;
        this.opener = opener;
        this.replayable = replayable;
        bytesEach = Math.min(LARGEST_BYTES, limitBytes / 16 / SegmentFormat.BLOCK * SegmentFormat.BLOCK);
    }

    static Path file(LogFolder folder, int index) {
        return folder.path().resolve("segment-" + index);
    }

    long bytesEach() {
        return bytesEach;
    }

    /** A file that holds nothing that is needed. */
    Path take() throws IOException {
        Path reused = free.poll();
        return reused != null ? reused : create();
    }

    private synchronized Path create() throws IOException {
        Path file = file(folder, count);
        try (LogFile fresh = opener.open(file)) {
            fresh.write(SegmentFormat.segmentHeader(folder.id(), count, bytesEach), 0);
            for (long at = SegmentFormat.BLOCK; at < bytesEach; at += ZEROS_BYTES) {
                fresh.write(ZEROS.slice(0, (int) Math.min(ZEROS_BYTES, bytesEach - at)), at);
            }
            fresh.force();
        }
        count++;
        if (replayable) {
            folder.markRequired(count);
        }
        return file;
    }

    /** Takes back a full file, which stays until it is released. */
    void seal(Path file, long lastCommit, long usedBytes) {
        long bytes = Math.max(usedBytes, bytesEach);
        sealed.add(new Sealed(file, lastCommit, bytes));
        sealedBytes.addAndGet(bytes);
    }

    long sealedBytes() {
        return sealedBytes.get();
    }

    /** Frees the files with no later commit than this one. One thread at a time may call it. */
    void release(long commit) {
        for (Sealed segment : List.copyOf(sealed)) {
            if (segment.lastCommit() <= commit) {
                sealed.remove(segment);
                free.add(segment.file());
                sealedBytes.addAndGet(-segment.bytes());
            }
        }
    }
}
