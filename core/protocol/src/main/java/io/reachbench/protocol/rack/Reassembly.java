package io.reachbench.protocol.rack;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.BigEndian;
import java.util.BitSet;
import java.util.zip.CRC32C;

/**
 * Joins the {@link Fragments} of one body, in any order. Pieces of the same content add up across retries, and a piece
 * of other content starts afresh, so two replies to one request are never mixed.
 */
public final class Reassembly {
    private final Bytes body = new Bytes();
    private final BitSet present = new BitSet();
    private final CRC32C crc = new CRC32C();
    private int checksum;
    private int pieceBytes;
    private int missing;

    /** The length of the whole body that {@code fragment} belongs to, or -1 if it is malformed. */
    public static int totalBytes(Packet fragment) {
        if (fragment.bodyLength() <= Fragments.PREFIX_BYTES) {
            return -1;
        }
        int total = field(fragment, Fragments.TOTAL);
        int offset = field(fragment, Fragments.OFFSET);
        int piece = Fragments.pieceBytes(fragment);
        boolean valid = total > 0
                && total <= Fragments.MAX_BODY_BYTES
                && offset >= 0
                && offset % piece == 0
                && fragment.bodyLength() - Fragments.PREFIX_BYTES == Math.min(piece, total - offset);
        return valid ? total : -1;
    }

    /** Whether {@code fragment} is well formed and starts its body. */
    public static boolean isFirst(Packet fragment) {
        return totalBytes(fragment) > 0 && field(fragment, Fragments.OFFSET) == 0;
    }

    /** Takes a fragment that {@link #totalBytes} accepts. Returns true if {@link #body} is now whole. */
    public boolean add(Packet fragment) {
        int total = field(fragment, Fragments.TOTAL);
        int piece = Fragments.pieceBytes(fragment);
        if (missing == 0
                || total != body.length()
                || piece != pieceBytes
                || field(fragment, Fragments.CHECKSUM) != checksum) {
            body.clear().resize(total);
            present.clear();
            checksum = field(fragment, Fragments.CHECKSUM);
            pieceBytes = piece;
            missing = (total + piece - 1) / piece;
        }
        int offset = field(fragment, Fragments.OFFSET);
        if (present.get(offset / piece)) {
            return false;
        }
        present.set(offset / piece);
        int length = fragment.bodyLength() - Fragments.PREFIX_BYTES;
        System.arraycopy(
                fragment.array(), fragment.bodyOffset() + Fragments.PREFIX_BYTES, body.array(), offset, length);
        if (--missing > 0) {
            return false;
        }
        crc.reset();
        crc.update(body.array(), 0, total);
        return (int) crc.getValue() == checksum;
    }

    /** Forgets the pieces so far. */
    public void clear() {
        missing = 0;
    }

    public Bytes body() {
        return body;
    }

    private static int field(Packet fragment, int at) {
        return BigEndian.getInt(fragment.array(), fragment.bodyOffset() + at);
    }
}
