package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Clock;
import io.reachbench.net.Environment;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.LoopThread;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.softswitch.bmv2.Namespace;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Owns what the roles in this process have started, stops it in reverse order, and hears if one of them fails. */
final class Host implements AutoCloseable {
    private static final SecureRandom SEEDS = new SecureRandom();

    private final UdpOptions udp;
    private final Deque<Runnable> stops = new ArrayDeque<>();
    private final AtomicReference<@Nullable RunFailedException> failure = new AtomicReference<>();
    private @Nullable Namespace namespace;

    Host(UdpOptions udp) {
        this.udp = udp;
    }

    /** The randomness is never seeded by the user: it tells this run's ids from an earlier run's. */
    static Environment environment(Endpoint endpoint) {
        return new Environment(endpoint, Clock.SYSTEM, new SplittableRandom(SEEDS.nextLong()), endpoint.counters());
    }

    UdpOptions udp() {
        return udp;
    }

    LoopThread startLoop(String name, int cpu) {
        LoopThread loop = LoopThread.start(name, udp, cpu, cause -> {
            boolean explained = cause instanceof RunFailedException || cause instanceof BadInputException;
            String message = explained ? String.valueOf(cause.getMessage()) : name + " failed: " + cause;
            fail(new RunFailedException(message, cause));
        });
        onClose(loop::close);
        if (namespace != null) {
            loop.run(namespace::enter);
        }
        return loop;
    }

    /** Loops started from now on have their sockets in this network namespace. */
    void moveTo(Namespace network) {
        namespace = network;
    }

    /** Runs a task that opens sockets on the calling thread, so that they are on the same network as the loops'. */
    <T> T onItsNetwork(Supplier<T> task) {
        return namespace == null ? task.get() : namespace.inside(task);
    }

    /** May be called from any thread. */
    void fail(RunFailedException cause) {
        failure.compareAndSet(null, cause);
    }

    void onClose(Runnable stop) {
        stops.push(stop);
    }

    /** Throws the first failure of any role, if there has been one. May be called from any thread. */
    void requireHealthy() {
        RunFailedException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    @Override
    public void close() {
        RuntimeException first = null;
        while (!stops.isEmpty()) {
            try {
                stops.pop().run();
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
