package io.reachbench.net.fragment;

import io.reachbench.api.Bytes;
import java.util.BitSet;
import java.util.zip.CRC32C;

/**
 * Joins the fragments of one message, in any order. Pieces of the same content add up across retries, so a long message
 * gets through a lossy network. A piece of other content starts afresh, so two replies to one request are never mixed.
 */
public final class Reassembly {
    private final Bytes message = new Bytes();
    private final BitSet arrived = new BitSet();
    private final CRC32C crc = new CRC32C();
    private long id;
    private int checksum;
    private int pieceBytes;
    private int missing;

    /** Returns whether {@link #message} is now whole. */
    public boolean add(Fragment fragment) {
        int total = fragment.totalBytes;
        if (missing == 0
                || fragment.id != id
                || fragment.checksum != checksum
                || fragment.pieceBytes != pieceBytes
                || total != message.length()) {
            id = fragment.id;
            checksum = fragment.checksum;
            pieceBytes = fragment.pieceBytes;
            missing = Fragment.count(total, pieceBytes);
            message.resize(total);
            arrived.clear();
        }
        if (arrived.get(fragment.index)) {
            return false;
        }
        arrived.set(fragment.index);
        int start = fragment.index * pieceBytes;
        System.arraycopy(
                fragment.datagram, fragment.offset, message.array(), start, Math.min(pieceBytes, total - start));
        return --missing == 0 && (!fragment.verifiesChecksum || hasChecksum());
    }

    public Bytes message() {
        return message;
    }

    private boolean hasChecksum() {
        crc.reset();
        crc.update(message.array(), 0, message.length());
        return (int) crc.getValue() == checksum;
    }
}
