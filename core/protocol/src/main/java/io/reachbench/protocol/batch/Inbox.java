package io.reachbench.protocol.batch;

import io.reachbench.api.Bytes;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Assembles the messages of any number of senders. When it is full it drops the oldest, whose sender will retry. */
public final class Inbox {
    private static final int MAX_PARTIAL = 4096;
    private static final long MAX_PARTIAL_BYTES = 16 << 20;

    private final Map<Long, MessageAssembler> partial = new LinkedHashMap<>();
    private long partialBytes;
    private MessageAssembler spare = new MessageAssembler();

    /** Takes the datagram that {@code frame} has parsed. Returns the message if it is whole, until the next call. */
    public @Nullable Bytes add(long from, Frame frame, byte[] datagram) {
        if (Frame.datagrams(frame.total()) == 1) {
            spare.add(frame, datagram);
            return spare.message();
        }
        // An address has 48 bits. The hash spreads partitions and lanes over them, and a clash only costs a retry.
        Long key = from + 0x9E3779B97F4A7C15L * (frame.partition() * Frame.MAX_LANES + frame.lane() + 1L);
        MessageAssembler assembly = partial.remove(key);
        if (assembly == null) {
            assembly = spare;
            spare = new MessageAssembler();
        } else {
            partialBytes -= assembly.message().array().length;
        }
        if (assembly.add(frame, datagram)) {
            spare = assembly;
            return assembly.message();
        }
        partial.put(key, assembly);
        partialBytes += assembly.message().array().length;
        while (partial.size() > MAX_PARTIAL || partialBytes > MAX_PARTIAL_BYTES) {
            Iterator<MessageAssembler> oldest = partial.values().iterator();
            partialBytes -= oldest.next().message().array().length;
            oldest.remove();
        }
        return null;
    }
}
