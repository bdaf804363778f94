package io.reachbench.net.udp;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.reachbench.api.RunFailedException;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.auth.MessageAuthenticator;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket and the node behind it. {@link #serve}, {@link #send} and {@link #close} belong to the loop's thread.
 * Any thread may call the rest.
 */
public final class Endpoint implements Transport, AutoCloseable {
    private final Loop loop;
    private final DatagramChannel channel;
    private final long address;
    private final long receiveBufferBytes;
    private final Counters counters = new Counters();
    private final Counter datagramsIn = counters.declare(Metrics.DATAGRAMS_IN);
    private final Counter batchesIn = counters.declare(Metrics.BATCHES_IN);
    private final Counter oversized = counters.declare(Metrics.OVERSIZED);
    private final Counter wrongToken = counters.declare(Metrics.WRONG_TOKEN);
    private final BurstClock bursts = new BurstClock(Clock.SYSTEM);
    private final MessageAuthenticator authenticator;
    private final Sender sender;

    private @Nullable Node node;
    private long deadline = Node.NEVER;
    private boolean woken;
    private boolean queued;
    private boolean closed;

    Endpoint(Loop loop, DatagramChannel channel, UdpOptions options, SocketAddresses addresses) {
        this.loop = loop;
        this.channel = channel;
        address = Address.of(channel.localAddress());
        receiveBufferBytes = Sockets.grantedReceiveBytes(channel);
        authenticator = new MessageAuthenticator(options.token());
        sender = new Sender(channel, options.mode(), addresses, counters, this::schedule);
        counters.include(bursts::read);
        counters.include(new SocketDrops(channel)::read);
        channel.pipeline().addLast(new Inbound());
    }

    /** The bound {@link Address}, with its real port. */
    public long address() {
        return address;
    }

    /** The receive buffer that the kernel granted, which may be less than {@code socket.rcvbuf} asked for. */
    public long receiveBufferBytes() {
        return receiveBufferBytes;
    }

    /** The socket's totals. The node may declare its own here too. */
    public Counters counters() {
        return counters;
    }

    /** Hands datagrams to {@code node} from now on, and ticks it at the next poll. Those read earlier were dropped. */
    public void serve(Node node) {
        if (closed) {
            throw new IllegalStateException("the endpoint is closed");
        }
        this.node = node;
        wake();
    }

    /** Has the node ticked at the next poll. */
    @Override
    public void wake() {
        if (loop.isOwnThread()) {
            woken = true;
            schedule();
        } else {
            loop.executeIfOpen(this::wake);
        }
    }

    /** A large backlog leaves at once, without waiting for the tick. A datagram that cannot be sent is counted. */
    @Override
    public void send(long to, byte[] data, int offset, int length) {
        if (authenticator.seals(data, offset, length)) {
            byte[] sealed = authenticator.seal(data, offset, length);
            send(to, sealed, 0, sealed.length);
        } else if (length > MAX_DATAGRAM) {
            oversized.increment();
        } else if (closed) {
            sender.drop();
        } else {
            sender.send(to, data, offset, length);
            schedule();
        }
    }

    /** A few datagrams still wait, since they are not worth a system call. */
    @Override
    public void flush() {
        if (!closed && sender.hasAFullTrain()) {
            sender.flush();
        }
    }

    private void schedule() {
        if (!queued) {
            queued = true;
            loop.enqueue(this);
        }
    }

    /** Called by the loop once for each time that this was queued. */
    void runScheduled() {
        if (woken) {
            tickAndFlush();
        } else {
            sender.flush();
        }
        queued = false;
        if (woken) {
            schedule();
        }
    }

    /** Ticks the node and sends what is queued, without reading. Only the loop's thread may, outside a poll. */
    public void tickAndFlush() {
        bursts.begin();
        tick();
        sender.flush();
        bursts.end();
    }

    private void tick() {
        woken = false;
        deadline = Node.NEVER;
        if (node == null) {
            return;
        }
        try {
            long next = node.tick();
            if (node != null) {
                deadline = next;
                loop.noteDeadline(next);
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    /** What the node queued may acknowledge work that it did not finish, so it is not sent. */
    private void fail(Throwable failure) {
        node = null;
        deadline = Node.NEVER;
        sender.discard();
        loop.noteFailure(failure);
    }

    long deadline() {
        return deadline;
    }

    boolean isSegmenting() {
        return sender.isSegmenting();
    }

    Channel channel() {
        return channel;
    }

    /** Sends what is queued, as far as the socket takes it without waiting, and frees the port. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        node = null;
        deadline = Node.NEVER;
        sender.flush();
        channel.close().addListener(done -> sender.free());
        loop.forget(this);
    }

    private final class Inbound extends ChannelInboundHandlerAdapter {
        private final ReceiveBuffer.Reads reads = channel.config().getRecvByteBufAllocator();
        private final byte[] datagram = loop.datagram;

        /** The packet is a view of the loop's {@link ReceiveBuffer}, and needs no release. */
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            DatagramPacket packet = (DatagramPacket) message;
            ByteBuf content = packet.content();
            int length = content.readableBytes();
            bursts.begin();
            datagramsIn.increment();
            if (length > MAX_DATAGRAM) {
                oversized.increment();
            } else if (node != null) {
                content.getBytes(content.readerIndex(), datagram, 0, length);
                long from = SocketAddresses.pack(packet.sender());
                int opened = authenticator.open(datagram, length);
                try {
                    if (opened >= 0) {
                        node.receive(from, datagram, opened);
                    } else {
                        refuse(from, opened);
                    }
                } catch (RuntimeException | Error e) {
                    fail(e);
                }
            }
        }

        private void refuse(long from, int verdict) {
            wrongToken.increment();
            if (verdict == MessageAuthenticator.REFUSED) {
                byte[] refusal = MessageAuthenticator.refusalOf(datagram);
                send(from, refusal, 0, refusal.length);
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            if (reads.calls() > 0) {
                batchesIn.add(reads.calls());
                tickAndFlush();
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (!closed) {
                fail(
                        cause instanceof IOException
                                ? new RunFailedException(
                                        "cannot read from " + Address.text(address) + ": " + Sockets.reason(cause),
                                        cause)
                                : cause);
            }
        }
    }
}
