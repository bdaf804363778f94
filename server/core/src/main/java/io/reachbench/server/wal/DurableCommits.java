package io.reachbench.server.wal;

import io.reachbench.api.RunFailedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Which numbered commits are durable. Syncers finish in any order, but a commit counts only when all before it do. The
 * first failure is final: after a failed sync the kernel may have dropped the pages, and the next one would succeed.
 */
public final class DurableCommits {
    private record Waiter(long ticket, Runnable onEnd) {}

    private final PriorityQueue<Waiter> waiters = new PriorityQueue<>(Comparator.comparingLong(Waiter::ticket));

    /** The first and last number of each run that is durable, but lies beyond a gap. */
    private final Map<Long, Long> early = new HashMap<>();

    private volatile long durable;
    private volatile @Nullable RunFailedException failure;

    DurableCommits(long durable) {
        this.durable = durable;
    }

    /** Throws if the commit failed. */
    public boolean isCommitted(long ticket) {
        if (ticket <= durable) {
            return true;
        }
        requireHealthy();
        return false;
    }

    /** Has {@code onEnd} run when the commit succeeds or fails. Returns false, and does not, if it already has. */
    public boolean whenEnded(long ticket, Runnable onEnd) {
        if (ticket <= durable) {
            return false;
        }
        synchronized (this) {
            return ticket > durable && failure == null && waiters.add(new Waiter(ticket, onEnd));
        }
    }

    /** Waits for the commit, and throws if it failed. */
    public void await(long ticket) {
        while (!isCommitted(ticket)) {
            Semaphore ended = new Semaphore(0);
            if (whenEnded(ticket, ended::release)) {
                ended.acquireUninterruptibly();
            }
        }
    }

    /** Throws the failure, if there was one. */
    public void requireHealthy() {
        RunFailedException cause = failure;
        if (cause != null) {
            throw new RunFailedException(String.valueOf(cause.getMessage()), cause);
        }
    }

    /** All commits up to this one are durable. */
    long durable() {
        return durable;
    }

    void succeed(long first, long last) {
        List<Waiter> ended = new ArrayList<>();
        synchronized (this) {
            if (failure != null) {
                return;
            }
            early.put(first, last);
            for (Long end = early.remove(durable + 1); end != null; end = early.remove(end + 1)) {
                durable = end;
            }
            while (!waiters.isEmpty() && waiters.element().ticket() <= durable) {
                ended.add(waiters.remove());
            }
        }
        ended.forEach(waiter -> waiter.onEnd().run());
    }

    /** Fails every commit that is not yet durable, and all later ones. */
    void fail(Throwable cause) {
        List<Waiter> ended;
        synchronized (this) {
            if (failure != null) {
                return;
            }
            failure = cause instanceof RunFailedException known
                    ? known
                    : new RunFailedException("the write-ahead log failed: " + cause, cause);
            ended = List.copyOf(waiters);
            waiters.clear();
        }
        ended.forEach(waiter -> waiter.onEnd().run());
    }
}
