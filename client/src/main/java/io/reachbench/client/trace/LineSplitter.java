package io.reachbench.client.trace;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Splits a stream at LF, CRLF or CR. The current line is a range of {@link #bytes}, which the next one overwrites. */
final class LineSplitter implements Closeable {
    static final int MAX_LINE_BYTES = 4096;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x01010101_01010101L;

    final byte[] bytes = new byte[1 << 17];

    private final InputStream in;
    private int start;
    private int end;
    private int next;
    private int limit;
    private long number;
    private boolean afterReturn;

    LineSplitter(InputStream in) {
        this.in = in;
    }

    /** Moves to the next line, or returns false at the end. */
    boolean advance() throws IOException {
        number++;
        // With room for a whole line and both halves of a CRLF in the buffer, none is ever split.
        if (limit - next < MAX_LINE_BYTES + 2) {
            System.arraycopy(bytes, next, bytes, 0, limit - next);
            limit -= next;
            next = 0;
            for (int count = 0; count >= 0 && limit < MAX_LINE_BYTES + 2; limit += Math.max(0, count)) {
                count = in.read(bytes, limit, bytes.length - limit);
            }
        }
        start = afterReturn && next < limit && bytes[next] == '\n' ? next + 1 : next;
        end = lineEnd();
        if (end - start > MAX_LINE_BYTES) {
            throw new IOException("the line is longer than " + MAX_LINE_BYTES + " bytes");
        }
        afterReturn = end < limit && bytes[end] == '\r';
        next = Math.min(limit, end + 1);
        return start < limit;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** The current line's number, from 1. */
    long number() {
        return number;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private int lineEnd() {
        int at = start;
        // Skips eight bytes at a time while none of them is as low as a CR.
        while (at + Long.BYTES <= limit) {
            long word = (long) LONGS.get(bytes, at);
            long low = (word - ('\r' + 1) * ONES) & ~word & (ONES << 7);
            if (low != 0) {
                at += Long.numberOfTrailingZeros(low) / Byte.SIZE;
                break;
            }
            at += Long.BYTES;
        }
        while (at < limit && bytes[at] != '\n' && bytes[at] != '\r') {
            at++;
        }
        return at;
    }
}
