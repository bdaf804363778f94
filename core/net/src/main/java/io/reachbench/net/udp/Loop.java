package io.reachbench.net.udp;

import io.netty.channel.ChannelException;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.nio.NioIoHandler;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.meter.ThreadMeter;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sockets and their nodes, all driven by the thread that opened the loop. Only that thread may call it. */
public final class Loop implements AutoCloseable {
    private static final long LONGEST_WAIT_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long NIO_RESOLUTION_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** The array in which each datagram is lent to its node. */
    final byte[] datagram = new byte[Transport.MAX_DATAGRAM];

    private final UdpOptions options;
    private final ManualIoEventLoop eventLoop;
    private final ReceiveBuffer receiveBuffer;
    private final SocketAddresses addresses = new SocketAddresses();
    private final Queue<Endpoint> waiting = new ArrayDeque<>();

    /** Replaced on each change, because a node may bind or close an endpoint while the loop walks through them. */
    private Endpoint[] endpoints = {};

    /** No deadline is before this. It may be too early, which costs one idle wake-up and saves a search per poll. */
    private long earliestDeadline = Node.NEVER;

    private @Nullable Throwable nodeFailure;
    private @Nullable ThreadMeter unassignedMeter;
    private boolean closed;

    private Loop(UdpOptions options) {
        IoHandlerFactory io =
                options.mode() == TransportMode.NIO ? NioIoHandler.newFactory() : EpollIoHandler.newFactory();
        this.options = options;
        this.eventLoop = new ManualIoEventLoop(Thread.currentThread(), io);
        this.receiveBuffer = new ReceiveBuffer(options.mode());
    }

    /** Opens a loop that belongs to the calling thread. */
    public static Loop open(UdpOptions options) {
        try {
            return new Loop(options);
        } catch (ChannelException e) {
            throw new RunFailedException("cannot open an event loop: " + Sockets.reason(e), e);
        }
    }

    /**
     * Opens a socket. Port 0 takes a free port.
     *
     * @throws RunFailedException naming the address, if it is in use or is not this machine's
     */
    public Endpoint bind(long address) {
        checkUsable();
        Endpoint endpoint =
                new Endpoint(this, Sockets.bind(eventLoop, options, receiveBuffer, address), options, addresses);
        if (unassignedMeter != null) {
            endpoint.counters().include(unassignedMeter::read);
            unassignedMeter = null;
        }
        endpoints = Arrays.copyOf(endpoints, endpoints.length + 1);
        endpoints[endpoints.length - 1] = endpoint;
        return endpoint;
    }

    /**
     * Ticks the nodes that are woken or due and sends what is queued, then waits for datagrams, for at most {@code
     * maxWaitNanos} and not past any node's deadline. Each node that gets a burst is ticked, and its output sent,
     * before the next is served.
     *
     * <p>If a node throws, so does this. That node is not called again and its unsent datagrams are dropped. The others
     * can still be polled.
     */
    public void poll(long maxWaitNanos) {
        Throwable failure = pollForFailure(maxWaitNanos);
        if (failure != null) {
            throw unchecked(failure);
        }
    }

    /** As {@link #poll}, but returns what a node threw. */
    @Nullable
    Throwable pollForFailure(long maxWaitNanos) {
        checkUsable();
        serveWaiting();
        // A node that was due may have finished what the caller waits for, so the caller gets a look before any sleep.
        boolean busy = tickDue() || !waiting.isEmpty() || nodeFailure != null;
        long waitNanos = busy ? 0 : waitNanos(maxWaitNanos);
        if (waitNanos > 0) {
            eventLoop.run(waitNanos);
        } else {
            eventLoop.runNow();
        }
        tickDue();
        serveWaiting();
        Throwable failure = nodeFailure;
        nodeFailure = null;
        return failure;
    }

    private long waitNanos(long maxWaitNanos) {
        long nanos = Math.min(maxWaitNanos, LONGEST_WAIT_NANOS);
        if (earliestDeadline != Node.NEVER) {
            nanos = Math.min(nanos, earliestDeadline - Clock.SYSTEM.nanos());
        }
        // A selector rounds a very short wait down to none, and the loop would spin.
        return nanos > 0 && options.mode() == TransportMode.NIO ? Math.max(nanos, NIO_RESOLUTION_NANOS) : nanos;
    }

    /** Serves only those queued now, so that a node that keeps waking itself cannot shut out the sockets. */
    private void serveWaiting() {
        for (int left = waiting.size(); left > 0; left--) {
            waiting.remove().runScheduled();
        }
    }

    private boolean tickDue() {
        if (earliestDeadline == Node.NEVER) {
            return false;
        }
        long now = Clock.SYSTEM.nanos();
        if (now < earliestDeadline) {
            return false;
        }
        boolean ticked = false;
        earliestDeadline = Node.NEVER;
        for (Endpoint endpoint : endpoints) {
            if (endpoint.deadline() <= now) {
                endpoint.tickAndFlush();
                ticked = true;
            } else {
                noteDeadline(endpoint.deadline());
            }
        }
        return ticked;
    }

    /** Has the next endpoint count the thread's time. Only one does, so that sums over a loop's endpoints are true. */
    void meterThread() {
        unassignedMeter = ThreadMeter.ofThisThread();
    }

    void noteDeadline(long deadline) {
        earliestDeadline = Math.min(earliestDeadline, Math.max(0, deadline));
    }

    void enqueue(Endpoint endpoint) {
        waiting.add(endpoint);
    }

    void forget(Endpoint endpoint) {
        endpoints = Arrays.stream(endpoints).filter(other -> other != endpoint).toArray(Endpoint[]::new);
    }

    void noteFailure(Throwable failure) {
        if (nodeFailure == null) {
            nodeFailure = failure;
        } else if (!nodeFailure.equals(failure)) {
            nodeFailure.addSuppressed(failure);
        }
    }

    boolean isOwnThread() {
        return eventLoop.inEventLoop();
    }

    /** Runs a task within a poll, ending its wait. Any thread may call this. */
    void execute(Runnable task) {
        eventLoop.execute(task);
    }

    /** As {@link #execute}, for a task that has no point once the loop is closed. */
    void executeIfOpen(Runnable task) {
        try {
            eventLoop.execute(task);
        } catch (RejectedExecutionException closedAlready) {
            // Closing may race with any other thread, so the caller cannot check first.
        }
    }

    private void checkUsable() {
        if (closed || !isOwnThread()) {
            throw new IllegalStateException(closed ? "the loop is closed" : "the loop belongs to another thread");
        }
    }

    static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException runtime ? runtime : new IllegalStateException(failure);
    }

    /** Closes every endpoint. Call it between polls, not from a node. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        checkUsable();
        closed = true;
        for (Endpoint endpoint : endpoints) {
            endpoint.close();
        }
        var terminated = eventLoop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        while (!terminated.isDone()) {
            eventLoop.runNow();
        }
        receiveBuffer.free();
    }
}
