package io.reachbench.server.wal;

import io.reachbench.api.Bytes;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes one syncer's batches. It has a segment to itself, so syncers never wait for each other's forces. */
final class SegmentWriter implements Closeable {
    private record Open(Path path, LogFile file) {}

    private final long logId;
    private final Segments segments;
    private final LogFile.Opener opener;
    private final Counter syncs;
    private final Counter nanos;
    private final Counter bytes;
    private final Counter directBytes;
    private ByteBuffer buffer = SegmentFormat.allocate(SegmentFormat.BLOCK);
    private @Nullable Open open;
    private long position;
    private long previousFirst;
    private long previousLast;

    SegmentWriter(long logId, Segments segments, LogFile.Opener opener, Counters counters) {
        this.logId = logId;
        this.segments = segments;
        this.opener = opener;
        syncs = counters.declare(Metrics.ENGINE_SYNCS);
        nanos = counters.declare(Metrics.WAL_SYNCER_NANOS);
        bytes = counters.declare(Metrics.WAL_BYTES);
        directBytes = counters.declare(Metrics.WAL_DIRECT_BYTES);
    }

    /** Writes and forces one batch. One that is larger than a segment gets a segment to itself, which grows. */
    void write(long first, long last, long durable, Bytes puts) throws IOException {
        long start = System.nanoTime();
        SegmentFormat.Header header = new SegmentFormat.Header(first, last, durable, previousFirst, puts.length());
        int length = header.storedBytes();
        if (length > buffer.capacity()) {
            buffer = SegmentFormat.allocate(length + length / 2);
        }
        SegmentFormat.encode(logId, header, puts, buffer);
        LogFile file = withRoom(length);
        file.write(buffer, position);
        file.force();
        position += length;
        previousFirst = first;
        previousLast = last;
        syncs.increment();
        bytes.add(length);
        directBytes.add(file.isDirect() ? length : 0);
        nanos.add(System.nanoTime() - start);
    }

    private LogFile withRoom(int length) throws IOException {
        if (open != null && position + length > segments.bytesEach()) {
            Path full = open.path();
            close();
            segments.seal(full, previousLast, position);
        }
        if (open == null) {
            Path path = segments.take();
            open = new Open(path, opener.open(path));
            position = SegmentFormat.BLOCK;
        }
        return open.file();
    }

    @Override
    public void close() throws IOException {
        Open closing = open;
        open = null;
        if (closing != null) {
            closing.file().close();
        }
    }
}
