package io.reachbench.bindings.replicated;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/**
 * The calls of one log entry. Stored, it is the format's number in one byte, and then for each call its kind (1 byte), lane
 * (2), client, id and session (8 each), length (4) and {@link Operations}.
 */
final class LogEntry implements Message {
    /** An entry ends with the call that takes it past this. */
    private static final int FULL_BYTES = 256 * 1024;

    private static final byte FORMAT = 1;
    private static final int CALL_BYTES = 31;

    private List<ClientCall> calls;
    private final ByteString content;

    LogEntry(List<ClientCall> calls) {
        this.calls = calls;
        ByteBuffer out = ByteBuffer.allocate(1
                + calls.stream()
                        .mapToInt(call -> CALL_BYTES + call.message.length)
                        .sum());
        out.put(FORMAT);
        for (ClientCall call : calls) {
            out.put((byte) call.kind).putShort((short) call.lane);
            out.putLong(call.client).putLong(call.id).putLong(call.session);
            out.putInt(call.message.length).put(call.message);
        }
        content = UnsafeByteOperations.unsafeWrap(out.array());
    }

    /**
     * Takes the next entry's calls. Replaying half an entry after a crash is harmless for batches, which are applied once,
     * but would open a session twice. So that has an entry to itself.
     */
    static List<ClientCall> nextCalls(PendingCalls backlog) {
        List<ClientCall> calls = new ArrayList<>();
        int bytes = 0;
        do {
            ClientCall call = backlog.take();
            calls.add(call);
            bytes += call.kind == Frame.OPEN ? FULL_BYTES : CALL_BYTES + call.message.length;
        } while (bytes < FULL_BYTES && !backlog.isEmpty() && backlog.peek().kind != Frame.OPEN);
        return calls;
    }

    /** Throws {@link RunFailedException} if it is not an entry that this release can apply. */
    static List<ClientCall> parse(ByteString content) {
        ByteBuffer in = content.asReadOnlyByteBuffer();
        if (!in.hasRemaining() || in.get() != FORMAT) {
            throw new RunFailedException(
                    "a log entry is not in format " + FORMAT + ". A later release may have written it");
        }
        List<ClientCall> calls = new ArrayList<>();
        while (in.hasRemaining()) {
            int length = in.remaining() < CALL_BYTES ? -1 : in.getInt(in.position() + CALL_BYTES - Integer.BYTES);
            if (length < 0 || length > in.remaining() - CALL_BYTES) {
                throw new RunFailedException("a log entry is damaged");
            }
            ClientCall call = new ClientCall(
                    Address.NONE,
                    in.get(),
                    Short.toUnsignedInt(in.getShort()),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    new byte[in.getInt()]);
            in.get(call.message);
            calls.add(call);
        }
        return calls;
    }

    /** Returns the calls and forgets them, because Ratis keeps the entry for a while, and their replies can be large. */
    List<ClientCall> takeCalls() {
        List<ClientCall> taken = calls;
        calls = List.of();
        return taken;
    }

    @Override
    public ByteString getContent() {
        return content;
    }
}
