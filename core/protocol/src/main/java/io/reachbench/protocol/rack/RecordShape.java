package io.reachbench.protocol.rack;

/** How a record's bytes are to be read. These numbers are stored with the data. */
public final class RecordShape {
    /** Deleted or never written. It has no bytes. */
    public static final int ABSENT = 0;

    /** The value of the record's only field, the one with the empty name, so that 128 bytes fit a 128-byte slot. */
    public static final int BARE = 1;

    /** A {@link FieldList}. The switch never absorbs one. */
    public static final int FIELDS = 2;

    private RecordShape() {}

    /** Whether these bytes are a record of this shape. */
    public static boolean isValid(int shape, byte[] record, int offset, int length) {
        return switch (shape) {
            case ABSENT -> length == 0;
            case BARE -> true;
            case FIELDS -> FieldList.isValid(record, offset, length);
            default -> false;
        };
    }
}
