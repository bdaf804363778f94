package io.reachbench.bindings.tcp;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelException;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.reachbench.api.RunFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One thread's connections. The first failure of any ends them all, since a store that has lost a server is no longer
 * the one that was to be measured. It is thrown by the poll after the one that met it, so that the replies which came
 * before it still count.
 */
public final class TcpLoop implements AutoCloseable {
    private static final long LONGEST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** A selector rounds a shorter wait down to none, and the loop would spin. */
    private static final long NIO_RESOLUTION_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final TcpOptions options;
    private final ManualIoEventLoop eventLoop;
    private final List<TcpConnection<?>> connections = new ArrayList<>();
    private @Nullable String failure;

    public TcpLoop(TcpOptions options) {
        this.options = options;
        try {
            eventLoop = new ManualIoEventLoop(
                    Thread.currentThread(),
                    Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        } catch (ChannelException e) {
            throw new RunFailedException("cannot open an event loop: " + e.getMessage(), e);
        }
    }

    /** Sends what is queued, and handles the replies that have come or come within that time. */
    public void poll(long maxWaitNanos) {
        throwIfFailed();
        flush();
        if (maxWaitNanos <= 0 || failure != null) {
            eventLoop.runNow();
        } else {
            eventLoop.run(Math.min(
                    LONGEST_WAIT_NANOS, Math.max(maxWaitNanos, Epoll.isAvailable() ? 0 : NIO_RESOLUTION_NANOS)));
        }
        long now = System.nanoTime();
        for (int i = 0; i < connections.size(); i++) {
            connections.get(i).checkSilence(now);
        }
    }

    /** Polls until every request has its reply. */
    public void awaitReplies() {
        while (connections.stream().anyMatch(TcpConnection::isWaiting)) {
            poll(LONGEST_WAIT_NANOS);
        }
        throwIfFailed();
    }

    @Override
    public void close() {
        fail("the session is closed");
        connections.forEach(TcpConnection::close);
        var terminated = eventLoop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        while (!terminated.isDone()) {
            eventLoop.runNow();
        }
    }

    TcpOptions options() {
        return options;
    }

    Bootstrap add(TcpConnection<?> connection) {
        connections.add(connection);
        return new Bootstrap()
                .group(eventLoop)
                .channel(Epoll.isAvailable() ? EpollSocketChannel.class : NioSocketChannel.class);
    }

    void fail(String why) {
        if (failure == null) {
            failure = why;
        }
    }

    boolean hasFailed() {
        return failure != null;
    }

    private void flush() {
        for (int i = 0; i < connections.size(); i++) {
            connections.get(i).flush();
        }
    }

    private void throwIfFailed() {
        if (failure != null) {
            throw new RunFailedException(failure);
        }
    }
}
