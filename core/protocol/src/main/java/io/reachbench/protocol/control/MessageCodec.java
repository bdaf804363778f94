package io.reachbench.protocol.control;

import io.reachbench.net.Transport;
import io.reachbench.net.auth.MessageAuthenticator;
import io.reachbench.protocol.BigEndian;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A control datagram is a format byte, the 64-bit id that pairs a reply with its request, and the message as CBOR. */
public final class MessageCodec {
    /**
     * What a list may take up in a message that has little else, with room for a {@link MessageAuthenticator}'s seal.
     */
    private static final int LIST_BYTES = Transport.MAX_DATAGRAM - 96;

    private static final byte FORMAT = MessageAuthenticator.PLAIN_FORMAT;
    private static final int HEADER_BYTES = MessageAuthenticator.HEADER_BYTES;

    private MessageCodec() {}

    public static byte[] encode(long id, Message message) {
        byte[] datagram = CborRecords.encode(message, HEADER_BYTES);
        datagram[0] = FORMAT;
        BigEndian.putLong(datagram, 1, id);
        return datagram;
    }

    public static void send(long id, Message message, long to, Transport transport) {
        byte[] datagram = encode(id, message);
        transport.send(to, datagram, 0, datagram.length);
    }

    /** The message, or null if the datagram is anything else. */
    public static @Nullable Message decode(byte[] datagram, int length) {
        return length > HEADER_BYTES && datagram[0] == FORMAT
                ? CborRecords.decode(Message.class, datagram, HEADER_BYTES, length - HEADER_BYTES)
                : null;
    }

    /** The id of a datagram that {@link #decode} accepts. */
    public static long id(byte[] datagram) {
        return BigEndian.getLong(datagram, 1);
    }

    /** As many of {@code items} from {@code offset} on as fit one message. Empty past either end. */
    public static <T> List<T> page(List<T> items, int offset) {
        if (offset < 0 || offset >= items.size()) {
            return List.of();
        }
        int end = offset;
        for (int bytes = 0; end < items.size(); end++) {
            bytes += CborRecords.encode(items.get(end), 0).length;
            if (bytes > LIST_BYTES) {
                break;
            }
        }
        if (end == offset) {
            throw new IllegalArgumentException("item " + offset + " does not fit a datagram");
        }
        return List.copyOf(items.subList(offset, end));
    }
}
