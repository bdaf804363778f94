package io.reachbench.protocol.rack;

import io.reachbench.net.Transport;
import io.reachbench.net.fragment.Fragment;
import io.reachbench.protocol.BigEndian;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Sends a body of any size, as several packets if it must, and parses such packets. Each repeats the header and key, so
 * the switch needs no state for them. A fragment's body is the whole body's length, its CRC-32C, this piece's offset,
 * four zero bytes, and the piece.
 */
public final class Fragments {
    private static final int TOTAL = 0;
    private static final int CHECKSUM = 4;
    private static final int OFFSET = 8;
    private static final int PREFIX_BYTES = 16;

    /** A record with a scan page's worth beside it. */
    private static final int MAX_BODY_BYTES = Packet.MAX_RECORD_BYTES + 2 * ScanPage.TARGET_BYTES;

    private final CRC32C crc = new CRC32C();
    private final Fragment parsed = new Fragment(true);
    private long bodies;

    /** About how many datagrams beyond the first a body of this size takes. */
    public static int extraDatagrams(int bodyBytes) {
        return bodyBytes / 1200;
    }

    /** Sends {@code packet}, which is built up to its key, with this body. */
    public void send(Packet packet, byte[] body, int offset, int length, long to, Transport transport) {
        if (length <= packet.bodyCapacity()) {
            packet.body(body, offset, length).sendTo(to, transport);
            return;
        }
        crc.reset();
        crc.update(body, offset, length);
        int at = packet.flag(Packet.FRAGMENT).bodyOffset();
        BigEndian.putInt(packet.array(), at + TOTAL, length);
        BigEndian.putInt(packet.array(), at + CHECKSUM, (int) crc.getValue());
        int piece = pieceBytes(packet);
        int count = Fragment.count(length, piece);
        // A full socket buffer drops the tail of a burst. Starting elsewhere each time lets retries fill the gaps.
        int first = (int) ((((bodies++ * 0x9E3779B97F4A7C15L) >>> 32) * count) >>> 32);
        for (int i = 0; i < count; i++) {
            int start = (first + i) % count * piece;
            BigEndian.putLong(packet.array(), at + OFFSET, (long) start << 32);
            packet.bodyAfter(PREFIX_BYTES, body, offset + start, Math.min(piece, length - start))
                    .sendTo(to, transport);
        }
    }

    /** Views a packet that has {@link Packet#FRAGMENT}, until the next call. Returns null if it is malformed. */
    public @Nullable Fragment parse(Packet packet) {
        if (packet.bodyLength() <= PREFIX_BYTES) {
            return null;
        }
        byte[] bytes = packet.array();
        int at = packet.bodyOffset();
        int total = BigEndian.getInt(bytes, at + TOTAL);
        int offset = BigEndian.getInt(bytes, at + OFFSET);
        int piece = pieceBytes(packet);
        boolean valid = total > 0
                && total <= MAX_BODY_BYTES
                && offset >= 0
                && offset % piece == 0
                && packet.bodyLength() - PREFIX_BYTES == Math.min(piece, total - offset);
        return valid
                ? parsed.of(packet.id(), total, BigEndian.getInt(bytes, at + CHECKSUM), piece)
                        .piece(offset / piece, bytes, at + PREFIX_BYTES)
                : null;
    }

    private static int pieceBytes(Packet packet) {
        return packet.bodyCapacity() - PREFIX_BYTES;
    }
}
