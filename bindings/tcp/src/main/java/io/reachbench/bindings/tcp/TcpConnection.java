package io.reachbench.bindings.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * A connection on which the server answers in the order of the requests. Requests are written into one buffer, and
 * leave together.
 *
 * @param <Q> what is remembered of a request until its reply
 */
public abstract class TcpConnection<Q> {

    private static final int FIRST_BUFFER_BYTES = 4096;
    private static final int MAX_QUOTED_CHARS = 200;

    private final TcpLoop loop;
    private final ServerAddress address;
    private final Queue<Q> waiting = new ArrayDeque<>();
    private @Nullable Channel channel;
    private @Nullable ByteBuf unsent;
    private int unsentRequests;
    private long heardAt;
    private boolean everAnswered;

    protected TcpConnection(TcpLoop loop, ServerAddress address) {
        this.loop = loop;
        this.address = address;
    }

    /** Takes the next message of the decoders, and returns whether it ends the reply to the oldest request. */
    protected abstract boolean receive(Q request, Object message);

    /** The start of a sentence about the server. */
    public final String name() {
        return loop.options().store() + " at " + address;
    }

    public final ServerAddress address() {
        return address;
    }

    /** Ends the whole session. */
    public final void fail(String why) {
        loop.fail(why);
    }

    /** A server's own words, on one short line and without what would steer a terminal. */
    public static String quoted(String text) {
        return text.substring(0, Math.min(text.length(), MAX_QUOTED_CHARS))
                .replaceAll("\\p{Cntrl}", " ")
                .strip();
    }

    /** Starts to connect. Requests may be queued at once. */
    protected final void open(ChannelHandler... decoders) {
        ChannelFuture connecting = loop.add(this)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel opened) {
                        SslContext tls = loop.options().tls();
                        if (tls != null) {
                            SslHandler handler = tls.newHandler(opened.alloc(), address.host(), address.port());
                            handler.setHandshakeTimeoutMillis(0);
                            opened.pipeline().addLast(handler);
                        }
                        opened.pipeline().addLast(decoders).addLast(new Replies());
                    }
                })
                .connect(address.host(), address.port());
        channel = connecting.channel();
        var unused = connecting.addListener(done -> {
            if (done.isSuccess()) {
                flush();
            } else {
                fail("cannot reach " + name() + ": " + reason(done.cause()));
            }
        });
    }

    /** Queues a request, whose bytes the caller writes into the buffer that is returned. */
    protected final ByteBuf request(Q request) {
        if (unsentRequests >= TcpOptions.BATCH) {
            flush();
        }
        if (waiting.isEmpty()) {
            heardAt = System.nanoTime();
        }
        waiting.add(request);
        unsentRequests++;
        if (unsent == null) {
            unsent = Objects.requireNonNull(channel).alloc().ioBuffer(FIRST_BUFFER_BYTES);
        }
        return unsent;
    }

    final void flush() {
        if (unsent != null && channel != null && channel.isActive()) {
            ByteBuf requests = unsent;
            unsent = null;
            unsentRequests = 0;
            var unused = channel.writeAndFlush(requests, channel.voidPromise());
        }
    }

    final boolean isWaiting() {
        return !waiting.isEmpty();
    }

    final void checkSilence(long now) {
        TcpOptions options = loop.options();
        if (isWaiting()
                && options.timeoutMillis() > 0
                && TimeUnit.NANOSECONDS.toMillis(now - heardAt) >= options.timeoutMillis()) {
            boolean connected = channel != null && channel.isActive();
            fail((connected ? name() + " answered nothing" : "cannot reach " + name() + ": no connection")
                    + " in " + options.timeoutMillis() + " ms (see " + options.timeoutProperty() + ")"
                    + (connected ? hint() : ""));
        }
    }

    final void close() {
        ReferenceCountUtil.release(unsent);
        unsent = null;
        if (channel != null) {
            var unused = channel.close();
        }
    }

    /** A server that expects the other kind of connection says nothing that could be read. */
    private String hint() {
        String store = loop.options().store();
        return everAnswered ? "" : ". Is that the port of " + store + ", and is " + store + ".tls right?";
    }

    private static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof UnknownHostException) {
            return "the host's name is unknown";
        }
        // Netty puts the system call before the system's own words.
        return root instanceof NotSslRecordException
                ? "it does not speak TLS"
                : quoted(Objects.requireNonNullElse(root.getMessage(), root.toString())
                        .replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", ""));
    }

    private final class Replies extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            try {
                Q request = waiting.peek();
                if (request == null) {
                    fail(name() + " sent a reply to no request");
                } else if (!loop.hasFailed() && receive(request, message)) {
                    waiting.remove();
                    everAnswered = true;
                }
            } finally {
                ReferenceCountUtil.release(message);
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            heardAt = System.nanoTime();
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            fail(name() + " closed the connection" + hint());
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            fail(
                    cause instanceof SSLException || cause.getCause() instanceof SSLException
                            ? "TLS with " + name() + " failed: " + reason(cause)
                            : "the connection to " + name() + " failed: " + reason(cause) + hint());
            var unused = context.close();
        }
    }
}
