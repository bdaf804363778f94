package io.reachbench.protocol.rack;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.BigEndian;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One server's answer to a scan, and a cursor over it.
 *
 * <p>The request's body is the most records wanted (4 bytes) and the cut to read, or 0 for the present (8 bytes). The
 * page is the partition's last token (8 bytes) and then entries: key length (1), shape (1), record length (4), key,
 * record. A final {@link RecordShape#ABSENT} entry is no record: its key is where the partition goes on.
 */
public final class ScanPage {
    /** A page ends with the record that takes it past this size. */
    public static final int TARGET_BYTES = 32 * 1024;

    public static final int REQUEST_BYTES = 12;

    private static final int HEADER_BYTES = 8;
    private static final int ENTRY_BYTES = 6;

    private final Bytes page = new Bytes();
    private int at;

    public static void writeRequest(Bytes body, int limit, long cut) {
        BigEndian.putInt(body.resize(REQUEST_BYTES), 0, limit);
        BigEndian.putLong(body.array(), 4, cut);
    }

    public static int requestedLimit(byte[] body, int offset) {
        return BigEndian.getInt(body, offset);
    }

    public static long requestedCut(byte[] body, int offset) {
        return BigEndian.getLong(body, offset + 4);
    }

    public static void start(Bytes page, long lastToken) {
        BigEndian.putLong(page.resize(HEADER_BYTES), 0, lastToken);
    }

    public static void append(Bytes page, Bytes key, int shape, byte[] record, int offset, int length) {
        int entry = page.length();
        byte[] array = page.resize(entry + ENTRY_BYTES);
        array[entry] = (byte) key.length();
        array[entry + 1] = (byte) shape;
        BigEndian.putInt(array, entry + 2, length);
        page.append(key).append(record, offset, length);
    }

    public static boolean isValid(byte[] body, int offset, int length) {
        int end = offset + length;
        int entry = offset + HEADER_BYTES;
        while (entry + ENTRY_BYTES <= end) {
            int keyLength = Byte.toUnsignedInt(body[entry]);
            int record = entry + ENTRY_BYTES + keyLength;
            int recordLength = BigEndian.getInt(body, entry + 2);
            if (keyLength > Packet.MAX_KEY_BYTES
                    || recordLength < 0
                    || recordLength > end - record
                    || !RecordShape.isValid(body[entry + 1], body, record, recordLength)) {
                return false;
            }
            entry = record + recordLength;
        }
        return entry == end;
    }

    /** Copies a page that {@link #isValid} accepts, and moves to its first entry. */
    public void open(byte[] body, int offset, int length) {
        page.set(body, offset, length);
        at = HEADER_BYTES;
    }

    public long lastToken() {
        return BigEndian.getLong(array(), 0);
    }

    /** Whether the cursor is on a record. */
    public boolean hasRecord() {
        return at < page.length() && shape() != RecordShape.ABSENT;
    }

    /** Whether the records are used up and the partition goes on from the current key. */
    public boolean continues() {
        return at < page.length() && shape() == RecordShape.ABSENT;
    }

    public void advance() {
        at = recordOffset() + recordLength();
    }

    /** The key of the entry at which the partition goes on, or null if the page reaches the partition's end. */
    public @Nullable Bytes copyContinuation(Bytes target) {
        int cursor = at;
        while (hasRecord()) {
            advance();
        }
        Bytes key = continues() ? copyKey(target) : null;
        at = cursor;
        return key;
    }

    public int compareKey(byte[] key) {
        return Arrays.compareUnsigned(array(), at + ENTRY_BYTES, recordOffset(), key, 0, key.length);
    }

    public int compareKey(ScanPage other) {
        return Arrays.compareUnsigned(
                array(), at + ENTRY_BYTES, recordOffset(), other.array(), other.at + ENTRY_BYTES, other.recordOffset());
    }

    public Bytes copyKey(Bytes target) {
        return target.set(array(), at + ENTRY_BYTES, keyLength());
    }

    public byte[] array() {
        return page.array();
    }

    public int shape() {
        return array()[at + 1];
    }

    public int recordOffset() {
        return at + ENTRY_BYTES + keyLength();
    }

    public int recordLength() {
        return BigEndian.getInt(array(), at + 2);
    }

    private int keyLength() {
        return Byte.toUnsignedInt(array()[at]);
    }
}
