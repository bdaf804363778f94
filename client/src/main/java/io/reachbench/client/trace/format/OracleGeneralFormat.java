package io.reachbench.client.trace.format;

import io.reachbench.api.Bytes;
import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRequest;
import java.nio.ByteBuffer;

/** libCacheSim's binary format: seconds, an object's id and size, and the index of its next request. All are reads. */
public final class OracleGeneralFormat implements TraceFormat.Binary {
    private static final int MAX_DIGITS = 20;

    /** No trace is this long, so a greater index shows damage or another format. */
    private static final long MAX_INDEX = 1L << 44;

    @Override
    public String name() {
        return "oraclegeneral";
    }

    @Override
    public int recordBytes() {
        return 24;
    }

    @Override
    public void parse(ByteBuffer record, TraceRequest request) {
        request.seconds = Integer.toUnsignedLong(record.getInt());
        long id = record.getLong();
        request.valueBytes = Integer.toUnsignedLong(record.getInt());
        long next = record.getLong();
        if (next != Long.MAX_VALUE && (next < -2 || next > MAX_INDEX)) {
            throw new IllegalArgumentException(
                    "the next request's index is " + next + ", so this is no oracleGeneral record");
        }
        writeDecimal(id, request.key);
    }

    /** {@link Long#toUnsignedString} would make garbage for each request. */
    private static void writeDecimal(long number, Bytes text) {
        byte[] digits = text.resize(MAX_DIGITS);
        int at = MAX_DIGITS;
        long rest = number;
        do {
            long tenth = (rest >>> 1) / 5;
            digits[--at] = (byte) ('0' + (rest - 10 * tenth));
            rest = tenth;
        } while (rest != 0);
        System.arraycopy(digits, at, digits, 0, MAX_DIGITS - at);
        text.resize(MAX_DIGITS - at);
    }
}
