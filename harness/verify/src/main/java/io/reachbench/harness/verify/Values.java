package io.reachbench.harness.verify;

import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import io.reachbench.protocol.BigEndian;
import java.util.HexFormat;

/**
 * Values that say which write made them. A record has up to two fields, and its whole state is their two write numbers
 * in one long. A put always sets {@link #FIRST}, and a field update only ever sets {@link #SECOND}.
 */
public final class Values {
    public static final String TABLE = "usertable";
    public static final String FIRST = "field0";
    public static final String SECOND = "field1";
    public static final int MIN_BYTES = 4;

    static final long ABSENT = 0;
    static final long FIRST_BITS = 0xffffffff00000000L;

    /** Stands for a record that no write can have made. */
    static final long GARBLED = -1;

    /** Numbers from here on stand for values below {@link #MIN_BYTES}: the length, and then three bytes of content. */
    private static final int FIRST_SHORT = 0x7c000000;

    private Values() {}

    /**
     * Adds a field made by write {@code number}, which is positive and used once. Every byte depends on it. A value below
     * {@link #MIN_BYTES} has room only for the number's low bits, so several writes may make the same one.
     */
    public static void add(Row row, String field, int number, int length) {
        byte[] value = row.add(field).resize(length);
        if (length < MIN_BYTES) {
            // No byte is 0, which a slot's padding and the start of a longer value are.
            for (int i = 0; i < length; i++) {
                value[i] = (byte) ((number >>> (7 * i)) | 0x80);
            }
            return;
        }
        BigEndian.putInt(value, 0, number);
        for (int i = MIN_BYTES; i < length; i++) {
            value[i] = filler(number, length, i);
        }
    }

    static long stateOf(Row row) {
        long state = ABSENT;
        for (int i = 0; i < row.fieldCount(); i++) {
            long number = numberOf(row.value(i));
            boolean first = row.name(i).equals(FIRST);
            if (number <= 0
                    || !(first || row.name(i).equals(SECOND))
                    || (state & (first ? FIRST_BITS : ~FIRST_BITS)) != 0) {
                return GARBLED;
            }
            state |= first ? number << 32 : number;
        }
        return state;
    }

    static String describe(long state) {
        if (state == ABSENT || state == GARBLED) {
            return state == ABSENT ? "nothing" : "garbled data";
        }
        String first = state >>> 32 == 0 ? "" : FIRST + "=" + describeNumber((int) (state >>> 32));
        String second = (int) state == 0 ? "" : SECOND + "=" + describeNumber((int) state);
        return (first + " " + second).strip();
    }

    private static String describeNumber(int number) {
        if (number < FIRST_SHORT) {
            return Integer.toString(number);
        }
        int length = (number - FIRST_SHORT) >>> 24;
        return length == 0 ? "empty" : "0x" + HexFormat.of().toHexDigits(number, 2 * length);
    }

    private static int numberOf(Bytes value) {
        if (value.length() < MIN_BYTES) {
            int content = 0;
            for (int i = 0; i < value.length(); i++) {
                content = content << 8 | Byte.toUnsignedInt(value.array()[i]);
            }
            return FIRST_SHORT + (value.length() << 24) + content;
        }
        int number = BigEndian.getInt(value.array(), 0);
        for (int i = MIN_BYTES; i < value.length(); i++) {
            if (value.array()[i] != filler(number, value.length(), i)) {
                return -1;
            }
        }
        return number;
    }

    private static byte filler(int number, int length, int index) {
        long mixed = ((number * 31L + length) * 0x9E3779B97F4A7C15L + index) * 0xD1B54A32D192ED03L;
        return (byte) (mixed >>> 56);
    }
}
