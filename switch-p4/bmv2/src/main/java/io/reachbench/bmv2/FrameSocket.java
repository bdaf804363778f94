package io.reachbench.bmv2;

import static io.reachbench.bmv2.Libc.C;

import com.sun.jna.LastErrorException;
import com.sun.jna.NativeLong;
import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;

/** Sends and receives whole Ethernet frames, well-formed or not, at the hosts' end of a link. */
final class FrameSocket implements AutoCloseable {
    private static final short AF_PACKET = 17;
    private static final int SOCK_RAW = 3;
    private static final byte[] EVERY_PROTOCOL = {0, 3};
    private static final int ADDRESS_BYTES = 20;
    private static final int SOL_SOCKET = 1;
    private static final int SO_RCVBUF = 8;
    private static final int RECEIVE_BUFFER_BYTES = 4 << 20;
    private static final short POLLIN = 1;

    private final int socket;
    private final byte[] buffer = new byte[2048];

    FrameSocket(VethPair link) {
        try {
            socket = link.namespace().inside(() -> C.socket(AF_PACKET, SOCK_RAW | Libc.CLOSE_ON_EXEC, 0));
        } catch (LastErrorException e) {
            throw new BadInputException("cannot open a packet socket, which takes CAP_NET_RAW: " + e.getMessage(), e);
        }
        try {
            int index = link.namespace().inside(() -> C.if_nametoindex(VethPair.HOST_END));
            byte[] address = new byte[ADDRESS_BYTES];
            struct(address).putShort(AF_PACKET).put(EVERY_PROTOCOL).putInt(index);
            C.setsockopt(socket, SOL_SOCKET, SO_RCVBUF, new int[] {RECEIVE_BUFFER_BYTES}, Integer.BYTES);
            C.bind(socket, address, ADDRESS_BYTES);
        } catch (LastErrorException e) {
            C.close(socket);
            throw new RunFailedException("cannot attach to BMv2's link: " + e.getMessage(), e);
        }
    }

    void send(byte[] frame) {
        try {
            C.write(socket, frame, new NativeLong(frame.length));
        } catch (LastErrorException e) {
            throw new RunFailedException("cannot send a frame to BMv2: " + e.getMessage(), e);
        }
    }

    /** The next frame, unless none comes in time. */
    Optional<byte[]> receive(Duration timeout) {
        byte[] readable = new byte[8];
        struct(readable).putInt(socket).putShort(POLLIN);
        long deadline = System.nanoTime() + timeout.toNanos();
        // A signal ends a wait early.
        while (C.poll(readable, new NativeLong(1), 100) <= 0) {
            if (System.nanoTime() > deadline) {
                return Optional.empty();
            }
        }
        try {
            int length = C.read(socket, buffer, new NativeLong(buffer.length)).intValue();
            return Optional.of(Arrays.copyOf(buffer, length));
        } catch (LastErrorException e) {
            throw new RunFailedException("cannot read a frame from BMv2: " + e.getMessage(), e);
        }
    }

    private static ByteBuffer struct(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    @Override
    public void close() {
        C.close(socket);
    }
}
