package io.reachbench.client.rack;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RecordShape;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a client's preserved records, which must be readable whenever its process is killed.
 *
 * <pre>
 * header: magic (8) | format (4) | width (4) | covered version (8) | home (8) | unused (32)
 * entry:  key length (1) | key (255) | copy | copy
 * copy:   CRC-32C of the rest (4) | length, or -1 if deleted (4) | version (8) | half the key's digest (8) | value (width)
 * </pre>
 *
 * <p>A key's writes go to its two copies in turn, so a kill in the middle of one leaves the write before. The caller has not
 * been told of the torn one yet. The digest keeps a reused entry's old copies from passing for the new key's.
 */
final class RecordLayout {
    static final int HEADER_BYTES = 64;
    static final int HOME_AT = 24;

    /** "RBENCHPR". */
    private static final long MAGIC = 0x5242454e43485052L;

    private static final int FORMAT = 1;
    private static final int FORMAT_AT = 8;
    private static final int WIDTH_AT = 12;
    private static final int COVERED_AT = 16;
    private static final int KEY_BYTES = 256;
    private static final int LENGTH_AT = 4;
    private static final int VERSION_AT = 8;
    private static final int DIGEST_AT = 16;
    private static final int VALUE_AT = 24;

    private final int width;
    private final byte[] copy;
    private final CRC32C crc = new CRC32C();

    RecordLayout(int width) {
        this.width = width;
        copy = new byte[VALUE_AT + width];
    }

    /** Each key's highest record that no snapshot was known to cover. */
    static List<SlotRecord> read(ByteBuffer content) throws IOException {
        if (content.capacity() < HEADER_BYTES || content.getLong(0) == 0) {
            return List.of();
        }
        int width = content.getInt(WIDTH_AT);
        if (content.getLong(0) == MAGIC && content.getInt(FORMAT_AT) > FORMAT) {
            throw new IOException("it has format " + content.getInt(FORMAT_AT)
                    + ", from a later release; this one reads format " + FORMAT);
        } else if (content.getLong(0) != MAGIC || width < 0 || width > Packet.MAX_INLINE_BYTES) {
            throw new IOException("its header is damaged");
        }
        RecordLayout layout = new RecordLayout(width);
        List<SlotRecord> records = new ArrayList<>();
        for (int entry = 0; layout.bytesFor(entry + 1) <= content.capacity(); entry++) {
            SlotRecord record = layout.readEntry(content, entry);
            if (record != null && record.version() > content.getLong(COVERED_AT)) {
                records.add(record);
            }
        }
        return records;
    }

    int width() {
        return width;
    }

    int bytesFor(int entries) {
        return HEADER_BYTES + entries * (KEY_BYTES + 2 * copy.length);
    }

    void writeHeader(ByteBuffer content) {
        content.putInt(FORMAT_AT, FORMAT).putInt(WIDTH_AT, width);
        VarHandle.storeStoreFence();
        content.putLong(0, MAGIC);
    }

    void writeCovered(ByteBuffer content, long version) {
        content.putLong(COVERED_AT, version);
    }

    void writeKey(ByteBuffer content, int entry, Bytes key) {
        content.put(bytesFor(entry), (byte) key.length()).put(bytesFor(entry) + 1, key.array(), 0, key.length());
    }

    /** @param length -1 for a deleted record */
    void writeCopy(
            ByteBuffer content,
            int entry,
            int side,
            long digestLow,
            long version,
            byte[] value,
            int offset,
            int length) {
        int end = VALUE_AT + Math.max(0, length);
        BigEndian.putInt(copy, LENGTH_AT, length);
        BigEndian.putLong(copy, VERSION_AT, version);
        BigEndian.putLong(copy, DIGEST_AT, digestLow);
        System.arraycopy(value, offset, copy, VALUE_AT, end - VALUE_AT);
        BigEndian.putInt(copy, 0, checksum(end));
        content.put(copyAt(entry, side), copy, 0, end);
    }

    /** The entry's higher whole copy, or null if it has none. */
    @Nullable
    SlotRecord readEntry(ByteBuffer content, int entry) {
        byte[] key = new byte[Byte.toUnsignedInt(content.get(bytesFor(entry)))];
        content.get(bytesFor(entry) + 1, key);
        SlotRecord highest = null;
        for (int side = 0; side < 2 && Packet.isRecordKey(key, key.length); side++) {
            content.get(copyAt(entry, side), copy);
            int length = BigEndian.getInt(copy, LENGTH_AT);
            long version = BigEndian.getLong(copy, VERSION_AT);
            if (length <= width
                    && BigEndian.getInt(copy, 0) == checksum(VALUE_AT + Math.max(0, length))
                    && BigEndian.getLong(copy, DIGEST_AT) == KeyDigest.low(key, key.length)
                    && (highest == null || version > highest.version())) {
                highest = new SlotRecord(
                        Blob.of(key),
                        version,
                        length < 0 ? RecordShape.ABSENT : RecordShape.BARE,
                        Blob.of(copy, VALUE_AT, Math.max(0, length)));
            }
        }
        return highest;
    }

    private int copyAt(int entry, int side) {
        return bytesFor(entry) + KEY_BYTES + side * copy.length;
    }

    private int checksum(int end) {
        crc.reset();
        crc.update(copy, LENGTH_AT, end - LENGTH_AT);
        return (int) crc.getValue();
    }
}
