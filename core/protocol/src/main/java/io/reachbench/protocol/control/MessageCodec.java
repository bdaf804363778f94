package io.reachbench.protocol.control;

import io.reachbench.net.Transport;
import io.reachbench.net.auth.MessageAuthenticator;
import io.reachbench.protocol.BigEndian;
import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A control datagram is a format byte, the 64-bit id that pairs a reply with its request, and the message. */
public final class MessageCodec {
    /** What a list may take up in a message that has little else, with room for a {@link MessageAuthenticator}'s seal. */
    private static final int LIST_BYTES = Transport.MAX_DATAGRAM - 96;

    public static final byte FORMAT = MessageAuthenticator.PLAIN_FORMAT;
    public static final int HEADER_BYTES = MessageAuthenticator.HEADER_BYTES;
    private static final ValueCodec MESSAGE = ValueCodec.of(Message.class);
    private static final ThreadLocal<ByteBuffer> SCRATCH =
            ThreadLocal.withInitial(() -> ByteBuffer.allocate(Transport.MAX_DATAGRAM));

    private MessageCodec() {}

    public static byte[] encode(long id, Message message) {
        ByteBuffer out = SCRATCH.get().clear().put(FORMAT).putLong(id);
        MESSAGE.write(message, out);
        byte[] datagram = new byte[out.flip().remaining()];
        out.get(datagram);
        return datagram;
    }

    public static void send(long id, Message message, long to, Transport transport) {
        byte[] datagram = encode(id, message);
        transport.send(to, datagram, 0, datagram.length);
    }

    /** The message, or null if the datagram is anything else. */
    public static @Nullable Message decode(byte[] datagram, int length) {
        if (length <= HEADER_BYTES || datagram[0] != FORMAT) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(datagram, HEADER_BYTES, length - HEADER_BYTES);
        try {
            Message message = (Message) MESSAGE.read(in);
            return in.hasRemaining() ? null : message;
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            return null;
        }
    }

    /** The id of a datagram that {@link #decode} accepts. */
    public static long id(byte[] datagram) {
        return BigEndian.getLong(datagram, 1);
    }

    /** As many of {@code items} from {@code offset} on as fit one message. Empty past either end. */
    public static <T> List<T> page(List<T> items, int offset, Class<T> type) {
        if (offset < 0 || offset >= items.size()) {
            return List.of();
        }
        ValueCodec codec = ValueCodec.of(type);
        ByteBuffer scratch = ByteBuffer.allocate(LIST_BYTES);
        int end = offset;
        try {
            for (; end < items.size(); end++) {
                codec.write(items.get(end), scratch);
            }
        } catch (BufferOverflowException full) {
            if (end == offset) {
                throw full;
            }
        }
        return List.copyOf(items.subList(offset, end));
    }
}
