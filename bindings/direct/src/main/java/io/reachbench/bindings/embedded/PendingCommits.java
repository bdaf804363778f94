package io.reachbench.bindings.embedded;

import io.reachbench.api.Engine;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Status;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The writes of one session that wait for their commits. The session's window bounds them. */
final class PendingCommits {
    /** Writes that are committed together. */
    private static final class Group {
        long ticket;
        int size;
    }

    private final Engine engine;
    private final int maxGroup;
    private final Runnable wake;
    private final Queue<Operation> writes = new ArrayDeque<>();
    private final Queue<Group> started = new ArrayDeque<>();
    private final Queue<Group> spare = new ArrayDeque<>();
    private int unstarted;
    private boolean ended;
    private @Nullable String failure;

    /** Belongs to the calling thread. */
    PendingCommits(Engine engine, int maxGroup) {
        this.engine = engine;
        this.maxGroup = maxGroup;
        Thread thread = Thread.currentThread();
        wake = () -> LockSupport.unpark(thread);
    }

    /** Throws if a commit has failed. The engine may then show writes that are not durable, so it is not used again. */
    void requireHealthy() {
        if (failure != null) {
            throw new RunFailedException(failure);
        }
    }

    /** Takes a write that has been put. */
    void add(Operation write) {
        writes.add(write);
        if (++unstarted >= maxGroup) {
            start();
        }
    }

    /** Starts a commit of the writes that have none. */
    void start() {
        if (unstarted == 0) {
            return;
        }
        Group group = spare.isEmpty() ? new Group() : spare.remove();
        group.size = unstarted;
        unstarted = 0;
        try {
            group.ticket = engine.startCommit(wake);
            started.add(group);
        } catch (RunFailedException e) {
            fail(e);
        }
        completeCommitted();
    }

    /** Completes the writes whose commits have ended. If none has since the last call, it waits for one. */
    void await(long maxWaitNanos) {
        completeCommitted();
        if (!ended) {
            LockSupport.parkNanos(maxWaitNanos);
            completeCommitted();
        }
        ended = false;
    }

    private void completeCommitted() {
        try {
            while (!started.isEmpty() && engine.isCommitted(started.element().ticket)) {
                Group group = started.remove();
                for (int i = 0; i < group.size; i++) {
                    writes.remove().complete(Status.OK);
                }
                spare.add(group);
                ended = true;
            }
        } catch (RunFailedException e) {
            fail(e);
        }
    }

    private void fail(RunFailedException cause) {
        String why = String.valueOf(cause.getMessage());
        failure = why;
        started.clear();
        unstarted = 0;
        ended = true;
        while (!writes.isEmpty()) {
            writes.remove().fail(Status.ERROR, why);
        }
    }
}
