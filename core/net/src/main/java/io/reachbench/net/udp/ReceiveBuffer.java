package io.reachbench.net.udp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelConfig;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;
import java.util.Arrays;

/**
 * The memory that all of a loop's sockets read into, and the rule for when a burst ends. One buffer is enough, because
 * every datagram is handed to its node before the next socket is read.
 */
final class ReceiveBuffer {
    /** A burst ends with the system call that takes it to this many datagrams. */
    static final int BURST_DATAGRAMS = 1024;

    /** GRO may put this much in one slot, and Netty would truncate it silently. */
    private static final int TRAIN_SLOT_BYTES = 65_536;

    /** Above the limit, so that a datagram that the kernel cut short is still seen to be too long. */
    private static final int DATAGRAM_SLOT_BYTES = 2048;

    /** With one slot Netty does not use recvmmsg, and with a spare one a lone datagram needs no second call. */
    private static final int FEWEST_SLOTS = 4;

    private final TransportMode mode;
    private final int slotBytes;
    private final int slots;
    private final ByteBuf memory;
    private final ByteBuf lent;
    private final ByteBuf[] lentSlots;

    ReceiveBuffer(TransportMode mode) {
        this.mode = mode;
        slotBytes = mode == TransportMode.OFFLOAD ? TRAIN_SLOT_BYTES : DATAGRAM_SLOT_BYTES;
        slots = mode == TransportMode.OFFLOAD ? 32 : 256;
        memory = Sockets.ALLOCATOR.directBuffer(slots * slotBytes, slots * slotBytes);
        lent = Unpooled.unreleasableBuffer(memory);
        lentSlots = new ByteBuf[mode == TransportMode.NIO ? slots : 0];
        Arrays.setAll(lentSlots, slot -> lent.slice(slot * slotBytes, slotBytes));
    }

    int slotBytes() {
        return slotBytes;
    }

    void free() {
        memory.release();
    }

    /** The allocator for one more socket. */
    Reads newReads() {
        return mode == TransportMode.NIO ? new SingleReads() : new BatchReads();
    }

    /** NIO reads a whole burst before it delivers any of it, so each datagram needs its own slot. */
    private final class SingleReads extends Reads {
        @Override
        public ByteBuf allocate(ByteBufAllocator unused) {
            return lentSlots[datagrams].clear();
        }

        @Override
        public boolean continueReading() {
            return datagrams < slots;
        }
    }

    /** Each slot offered to recvmmsg costs time even if it stays empty, so their number follows the socket's load. */
    private final class BatchReads extends Reads {
        private int offered = FEWEST_SLOTS;

        @Override
        public ByteBuf allocate(ByteBufAllocator unused) {
            int start = (slots - offered) * slotBytes;
            return lent.setIndex(start, start);
        }

        @Override
        public boolean continueReading() {
            int filled = lastBytesRead() / slotBytes;
            if (filled == offered) {
                offered = Math.min(slots, offered * 2);
                return datagrams < BURST_DATAGRAMS;
            }
            if (filled <= offered / 4) {
                offered = Math.max(FEWEST_SLOTS, offered / 2);
            }
            // A short batch emptied the socket. Polling is level-triggered, so no call is spent on proving it.
            return false;
        }
    }

    /** One socket's progress through a burst. */
    abstract static class Reads extends RecvByteBufAllocator.DelegatingHandle
            implements RecvByteBufAllocator, RecvByteBufAllocator.ExtendedHandle {
        int datagrams;
        private int calls;

        Reads() {
            // Netty's handle only remembers the size of each read.
            super(new FixedRecvByteBufAllocator(DATAGRAM_SLOT_BYTES).newHandle());
        }

        /** The system calls of this burst that returned something. */
        int calls() {
            return calls;
        }

        @Override
        public ExtendedHandle newHandle() {
            return this;
        }

        @Override
        public void reset(ChannelConfig config) {
            datagrams = 0;
            calls = 0;
        }

        @Override
        public void incMessagesRead(int count) {
            datagrams += count;
            calls++;
        }

        @Override
        public boolean continueReading(UncheckedBooleanSupplier maybeMore) {
            return continueReading();
        }
    }
}
