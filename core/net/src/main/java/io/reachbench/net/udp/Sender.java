package io.reachbench.net.udp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * The sending half of an endpoint. At most one flush is with Netty at a time. While the socket cannot take all of it,
 * later datagrams stay in the outbox, and those that do not fit there are dropped and counted.
 */
final class Sender {
    private static final int MAX_TRAIN_DATAGRAMS = 64;
    private static final int MAX_TRAIN_BYTES = 65_507;

    /** Beyond this, holding on saves next to no system calls, leaves the CPU's cache and keeps the receiver idle. */
    private static final int EARLY_FLUSH_BYTES = 256 << 10;

    private final Channel channel;
    private final TransportMode mode;
    private final SocketAddresses addresses;
    private final Runnable askForFlush;
    private final Outbox outbox = new Outbox();
    private final ByteBuf memory = Sockets.ALLOCATOR.directBuffer(4096, Outbox.MAX_BYTES);
    private final List<SendEntry> entries = new ArrayList<>();
    private final List<SendEntry> refusedTrains = new ArrayList<>();

    private final Counter datagramsOut;
    private final Counter batchesOut;
    private final Counter sendNanos;
    private final Counter sendFailures;
    private final Counter offloadFallbacks;
    private final Counter unsegmented;

    private int entriesTaken;
    private int entriesInFlight;
    private boolean flushing;
    private boolean retryingTrains;
    private boolean segmenting;

    Sender(Channel channel, TransportMode mode, SocketAddresses addresses, Counters counters, Runnable askForFlush) {
        this.channel = channel;
        this.mode = mode;
        this.addresses = addresses;
        this.askForFlush = askForFlush;
        segmenting = mode == TransportMode.OFFLOAD;
        datagramsOut = counters.declare(Metrics.DATAGRAMS_OUT);
        batchesOut = counters.declare(Metrics.BATCHES_OUT);
        sendNanos = counters.declare(Metrics.SEND_NANOS);
        sendFailures = counters.declare(Metrics.SEND_FAILURES);
        offloadFallbacks = counters.declare(Metrics.OFFLOAD_FALLBACKS);
        unsegmented = counters.declare(Metrics.UNSEGMENTED_DATAGRAMS);
    }

    void send(long to, byte[] data, int offset, int length) {
        if (outbox.byteCount() >= EARLY_FLUSH_BYTES || !outbox.hasRoomFor(length)) {
            flush();
        }
        // Netty skips an empty datagram in a batch, and then miscounts which of the others were sent.
        if (length == 0 || !outbox.hasRoomFor(length)) {
            drop();
        } else {
            outbox.add(to, data, offset, length);
        }
    }

    boolean hasAFullTrain() {
        return outbox.datagramCount() >= MAX_TRAIN_DATAGRAMS;
    }

    void drop() {
        sendFailures.increment();
    }

    void flush() {
        retryRefusedTrains();
        if (entriesInFlight > 0 || outbox.isEmpty()) {
            return;
        }
        entriesTaken = 0;
        retryingTrains = false;
        memory.clear().ensureWritable(outbox.byteCount());
        for (int i = 0; i < outbox.groupCount(); i++) {
            Outbox.Group group = outbox.group(i);
            int offset = memory.writerIndex();
            outbox.copy(group, memory);
            int length = group.datagramBytes();
            int perTrain = segmenting ? Math.min(MAX_TRAIN_DATAGRAMS, MAX_TRAIN_BYTES / length) : 1;
            write(addresses.unpack(group.destination()), offset, length, group.count(), perTrain);
        }
        outbox.clear();
        flushChannel();
        retryRefusedTrains();
    }

    /** The error does not tell whether the path refused the train or the destination. Sending its parts does. */
    private void retryRefusedTrains() {
        if (entriesInFlight > 0 || refusedTrains.isEmpty()) {
            return;
        }
        retryingTrains = true;
        for (SendEntry train : refusedTrains) {
            write(train.destination, train.offset, train.datagramBytes, train.datagrams, 1);
        }
        refusedTrains.clear();
        flushChannel();
    }

    private void write(InetSocketAddress to, int offset, int length, int datagrams, int perEntry) {
        for (int done = 0; done < datagrams; done += perEntry) {
            if (entriesTaken == entries.size()) {
                entries.add(new SendEntry(channel, Unpooled.unreleasableBuffer(memory), this));
            }
            entriesInFlight++;
            entries.get(entriesTaken++).write(to, offset + done * length, length, Math.min(perEntry, datagrams - done));
        }
    }

    private void flushChannel() {
        batchesOut.add(mode == TransportMode.NIO ? entriesInFlight : 1);
        flushing = true;
        long start = System.nanoTime();
        channel.flush();
        sendNanos.add(System.nanoTime() - start);
        flushing = false;
    }

    void sent(SendEntry entry) {
        datagramsOut.add(entry.datagrams);
        if (retryingTrains && segmenting) {
            segmenting = false;
            offloadFallbacks.increment();
        }
        if (!segmenting && mode == TransportMode.OFFLOAD) {
            unsegmented.add(entry.datagrams);
        }
        finishOne();
    }

    void refused(SendEntry entry) {
        if (entry.datagrams > 1 && channel.isOpen()) {
            refusedTrains.add(entry);
        } else {
            sendFailures.add(entry.datagrams);
        }
        finishOne();
    }

    private void finishOne() {
        if (--entriesInFlight == 0 && !flushing) {
            askForFlush.run();
        }
    }

    boolean isSegmenting() {
        return segmenting;
    }

    /** Drops and counts what has not been handed to Netty. */
    void discard() {
        sendFailures.add(outbox.datagramCount());
        outbox.clear();
    }

    /** Call it once the channel is closed. */
    void free() {
        discard();
        refusedTrains.forEach(train -> sendFailures.add(train.datagrams));
        refusedTrains.clear();
        memory.release();
    }
}
