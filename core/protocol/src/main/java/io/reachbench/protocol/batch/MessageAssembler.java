package io.reachbench.protocol.batch;

import io.reachbench.api.Bytes;
import java.util.BitSet;

/**
 * Puts one message together. Fragments of different sends are combined if their checksums are equal, so a long message
 * gets through a lossy network. A retried read may have another answer, and that starts the message afresh.
 */
public final class MessageAssembler {
    private final Bytes message = new Bytes();
    private final BitSet arrived = new BitSet();
    private long id;
    private int checksum;
    private int missing;

    /** Takes the datagram that {@code frame} has parsed, and returns whether {@link #message} is now whole. */
    public boolean add(Frame frame, byte[] datagram) {
        if (missing == 0 || frame.id() != id || frame.checksum() != checksum || frame.total() != message.length()) {
            id = frame.id();
            checksum = frame.checksum();
            missing = Frame.datagrams(frame.total());
            message.resize(frame.total());
            arrived.clear();
        }
        int fragment = frame.fragment();
        if (arrived.get(fragment)) {
            return false;
        }
        arrived.set(fragment);
        System.arraycopy(
                datagram, Frame.HEADER_BYTES, message.array(), fragment * Frame.FRAGMENT_BYTES, frame.fragmentBytes());
        return --missing == 0;
    }

    public Bytes message() {
        return message;
    }
}
