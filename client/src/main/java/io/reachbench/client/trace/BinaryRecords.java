package io.reachbench.client.trace;

import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The records of a binary trace. */
final class BinaryRecords implements RequestSource {
    private static final int BUFFERED_RECORDS = 4096;

    private final InputStream in;
    private final TraceFormat.Binary format;
    private final int size;
    private final ByteBuffer buffer;
    private int next;
    private int filled;
    private long number;

    BinaryRecords(InputStream in, TraceFormat.Binary format) {
        this.in = in;
        this.format = format;
        size = format.recordBytes();
        buffer = ByteBuffer.allocate(BUFFERED_RECORDS * size).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public boolean next(TraceRequest request) throws IOException {
        number++;
        if (next == filled) {
            filled = in.readNBytes(buffer.array(), 0, buffer.capacity());
            next = 0;
        }
        if (next == filled) {
            return false;
        } else if (filled - next < size) {
            throw new IllegalArgumentException("the file ends " + (filled - next) + " bytes into a record of " + size);
        }
        format.parse(buffer.limit(next + size).position(next), request);
        next += size;
        return true;
    }

    @Override
    public String position() {
        return ": record " + number + ", at byte " + (number - 1) * size;
    }

    @Override
    public TraceFormat format() {
        return format;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
