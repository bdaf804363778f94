package io.reachbench.protocol.rack;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.BigEndian;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * A cursor over a record's fields. A {@link RecordShape#FIELDS} record holds, for each: the name's length in one byte,
 * the value's length in three, the name and the value. A {@link RecordShape#BARE} one reads as one field with the empty
 * name.
 */
public final class FieldList {
    public static final int MAX_NAME_BYTES = 255;

    private static final int PREFIX_BYTES = 4;

    private byte[] bytes = new byte[0];
    private boolean bare;
    private int end;
    private int nameOffset;
    private int nameLength;
    private int valueLength;

    /** Adds a field to the end of {@code list}. */
    public static void append(Bytes list, byte[] name, Bytes value) {
        appendPrefix(list, name.length, value.length())
                .append(name, 0, name.length)
                .append(value);
    }

    /** The stored size of a workload's record whose fields all have this length. The first field's name is not stored. */
    public static long recordBytes(List<String> names, int valueBytes) {
        if (names.size() <= 1) {
            return valueBytes;
        }
        return (long) names.size() * (PREFIX_BYTES + valueBytes)
                + names.stream()
                        .skip(1)
                        .mapToLong(name -> name.getBytes(StandardCharsets.UTF_8).length)
                        .sum();
    }

    static boolean isValid(byte[] list, int offset, int length) {
        int end = offset + length;
        int at = offset;
        while (at + PREFIX_BYTES <= end) {
            int prefix = BigEndian.getInt(list, at);
            at += PREFIX_BYTES + (prefix >>> 24) + (prefix & 0xffffff);
        }
        return at == end;
    }

    /** Moves to before the first field of a record that {@link RecordShape#isValid} accepts. */
    public FieldList open(int shape, byte[] record, int offset, int length) {
        bytes = record;
        bare = shape == RecordShape.BARE;
        end = offset + length;
        nameOffset = offset;
        nameLength = 0;
        valueLength = 0;
        return this;
    }

    /** Moves to the next field, if there is one. */
    public boolean next() {
        int at = valueOffset() + valueLength;
        if (bare) {
            bare = false;
            valueLength = end - at;
            return true;
        }
        if (at == end) {
            return false;
        }
        int prefix = BigEndian.getInt(bytes, at);
        nameOffset = at + PREFIX_BYTES;
        nameLength = prefix >>> 24;
        valueLength = prefix & 0xffffff;
        return true;
    }

    public boolean isNamed(byte[] name) {
        return Arrays.equals(bytes, nameOffset, valueOffset(), name, 0, name.length);
    }

    public boolean hasNameOf(FieldList other) {
        return Arrays.equals(bytes, nameOffset, valueOffset(), other.bytes, other.nameOffset, other.valueOffset());
    }

    public Bytes copyName(Bytes target) {
        return target.set(bytes, nameOffset, nameLength);
    }

    public void copyValue(Bytes target) {
        target.set(bytes, valueOffset(), valueLength);
    }

    /** Adds the current field to the end of {@code list}. */
    public void appendTo(Bytes list) {
        appendPrefix(list, nameLength, valueLength).append(bytes, nameOffset, nameLength + valueLength);
    }

    private int valueOffset() {
        return nameOffset + nameLength;
    }

    private static Bytes appendPrefix(Bytes list, int nameLength, int valueLength) {
        int at = list.length();
        BigEndian.putInt(list.resize(at + PREFIX_BYTES), at, nameLength << 24 | valueLength);
        return list;
    }
}
