package io.reachbench.net.fragment;

/** A view of one piece of a message, which its wire format has checked. It is refilled for each datagram. */
public final class Fragment {
    final boolean verifiesChecksum;
    long id;
    int totalBytes;
    int checksum;
    int pieceBytes;
    int index;
    byte[] datagram = {};
    int offset;

    /** @param verifiesChecksum whether a joined message is dropped unless it has its CRC-32C */
    public Fragment(boolean verifiesChecksum) {
        this.verifiesChecksum = verifiesChecksum;
    }

    /** How many pieces a message takes. An empty one takes one. */
    public static int count(int totalBytes, int pieceBytes) {
        return Math.max(1, (totalBytes + pieceBytes - 1) / pieceBytes);
    }

    /** Says which message this is part of. Every piece but the last has {@code pieceBytes}. */
    public Fragment of(long id, int totalBytes, int checksum, int pieceBytes) {
        this.id = id;
        this.totalBytes = totalBytes;
        this.checksum = checksum;
        this.pieceBytes = pieceBytes;
        return this;
    }

    /** Says which piece this is, and where its bytes are. */
    public Fragment piece(int index, byte[] datagram, int offset) {
        this.index = index;
        this.datagram = datagram;
        this.offset = offset;
        return this;
    }

    public int totalBytes() {
        return totalBytes;
    }

    public boolean isFirst() {
        return index == 0;
    }
}
