package io.reachbench.server.wal;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a segment, as {@code docs/internals/wal.md} lays them out. Everything starts on a block of its own, so a
 * torn write cannot harm an earlier batch. A batch starts with its log's random id, so no stored value passes for one.
 */
final class SegmentFormat {
    static final int BLOCK = 4096;

    /** Format 1 is the same without removals. */
    static final int VERSION = 2;

    /** "RBENCHWL". */
    private static final long MAGIC = 0x5242454e4348574cL;

    private static final int SEGMENT_HEADER_BYTES = 32;
    private static final int BATCH_HEADER_BYTES = 48;
    private static final int CHECKSUM_AT = 8;
    private static final int LENGTH_AT = 12;
    private static final byte[] PADDING = new byte[BLOCK];

    /**
     * The commits {@code first} to {@code last}. The other two numbers are evidence: a commit that they cover was
     * forced, so if it cannot be found, that is damage and no torn tail.
     *
     * @param durable all commits up to this one were durable when the batch was written
     * @param previous the first commit of the same syncer's batch before this one, or 0
     */
    record Header(long first, long last, long durable, long previous, int putsBytes) {
        int storedBytes() {
            return padded(BATCH_HEADER_BYTES + putsBytes);
        }
    }

    private SegmentFormat() {}

    /** An empty buffer that suits direct I/O. */
    static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(padded(bytes) + BLOCK).alignedSlice(BLOCK);
    }

    static ByteBuffer segmentHeader(long logId, int index, long bytes) {
        ByteBuffer block = allocate(BLOCK);
        block.putLong(MAGIC).putInt(VERSION).putInt(index).putLong(logId).putLong(bytes);
        return block.putInt(checksum(block, 0, SEGMENT_HEADER_BYTES))
                .position(0)
                .limit(BLOCK);
    }

    /** @throws BadInputException if a later release wrote it */
    static boolean startsSegment(ByteBuffer content, long logId, int index, Path file) {
        if (content.limit() < BLOCK
                || content.getLong(0) != MAGIC
                || content.getInt(SEGMENT_HEADER_BYTES) != checksum(content, 0, SEGMENT_HEADER_BYTES)) {
            return false;
        }
        if (Integer.compareUnsigned(content.getInt(8), VERSION) > 0) {
            throw new BadInputException(file + " has format " + content.getInt(8)
                    + ", from a later release; this one reads up to format " + VERSION);
        }
        return content.getInt(12) == index && content.getLong(16) == logId;
    }

    /** The length that the segment was made with. It may have grown since. */
    static long segmentBytes(ByteBuffer content) {
        return content.getLong(24);
    }

    /** Fills {@code target}, which must have room for {@link Header#storedBytes}, and leaves it ready to be written. */
    static void encode(long logId, Header header, Bytes puts, ByteBuffer target) {
        target.clear().putLong(logId).putInt(0).putInt(header.putsBytes());
        target.putLong(header.first()).putLong(header.last());
        target.putLong(header.durable()).putLong(header.previous());
        int end = target.put(puts.array(), 0, header.putsBytes()).position();
        target.putInt(CHECKSUM_AT, checksum(target, LENGTH_AT, end));
        target.put(PADDING, 0, header.storedBytes() - end).flip();
    }

    /** The header of the batch at that place, or null unless a whole one is there. */
    static @Nullable Header decode(long logId, ByteBuffer content, int at) {
        int room = content.limit() - at - BATCH_HEADER_BYTES;
        if (room < 0 || content.getLong(at) != logId) {
            return null;
        }
        int length = content.getInt(at + LENGTH_AT);
        if (length < 0
                || length > room
                || content.getInt(at + CHECKSUM_AT)
                        != checksum(content, at + LENGTH_AT, at + BATCH_HEADER_BYTES + length)) {
            return null;
        }
        return new Header(
                content.getLong(at + 16),
                content.getLong(at + 24),
                content.getLong(at + 32),
                content.getLong(at + 40),
                length);
    }

    /** Where the puts of the batch at that place start. */
    static int putsAt(int at) {
        return at + BATCH_HEADER_BYTES;
    }

    private static int padded(int bytes) {
        return (bytes + BLOCK - 1) / BLOCK * BLOCK;
    }

    private static int checksum(ByteBuffer content, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(content.slice(from, to - from));
        return (int) crc.getValue();
    }
}
