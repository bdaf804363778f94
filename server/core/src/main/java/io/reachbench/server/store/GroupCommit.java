package io.reachbench.server.store;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Transport;
import io.reachbench.protocol.BigEndian;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A server's only way to send. It holds every reply, a read's included, until the state that the reply shows is
 * committed, and lets a whole burst share that commit. While the disk works on one group the server fills the next.
 * Replies leave in the order they were given.
 */
public final class GroupCommit implements Transport {
    /** With this many groups waiting for the disk, the server waits too. */
    static final int MAX_IN_FLIGHT = 64;

    /** A commit is started once a group holds this much, so the most it ever holds is this and one reply. */
    private static final int MAX_HELD_BYTES = 128 * 1024;

    private static final int ENTRY_BYTES = 8;

    private static final class Group {
        final Bytes held = new Bytes();
        long ticket;
    }

    private final Engine engine;
    private final Transport network;
    private final Runnable wake;
    private final int maxRequests;
    private final Counter groups;
    private final ArrayDeque<Group> inFlight = new ArrayDeque<>();
    private final ArrayDeque<Group> spare = new ArrayDeque<>();
    private Group open = new Group();
    private int requests;
    private @Nullable String failure;

    /** @param maxRequests the most that share a group */
    public GroupCommit(Engine engine, int maxRequests, Environment environment) {
        this.engine = engine;
        this.maxRequests = maxRequests;
        network = environment.transport();
        wake = network::wake;
        groups = environment.counters().declare(Metrics.COMMIT_GROUPS);
    }

    @Override
    public void send(long to, byte[] data, int offset, int length) {
        Bytes held = open.held;
        int at = held.length();
        BigEndian.putLong(held.resize(at + ENTRY_BYTES), at, to << 16 | length);
        held.append(data, offset, length);
    }

    /** Call after each request's reply. */
    public void endRequest() {
        if (++requests >= maxRequests || open.held.length() >= MAX_HELD_BYTES) {
            commit();
            // The clients can then refill their windows while the rest of the burst is served.
            network.flush();
        }
    }

    /**
     * Starts the commit of what is held, and sends the groups whose commits have ended. Call it on every tick: the end
     * of a commit causes one. If a commit fails, all that is held is dropped, and its requests are refused when retried.
     */
    public void commit() {
        try {
            if (requests > 0) {
                startGroup();
            }
            while (!inFlight.isEmpty() && (failure != null || engine.isCommitted(inFlight.getFirst().ticket))) {
                release(inFlight.removeFirst());
            }
        } catch (RunFailedException e) {
            failure = String.valueOf(e.getMessage());
            inFlight.clear();
            open.held.clear();
        }
    }

    private void startGroup() {
        groups.increment();
        requests = 0;
        if (failure == null) {
            open.ticket = engine.startCommit(wake);
        }
        inFlight.addLast(open);
        open = spare.isEmpty() ? new Group() : spare.removeLast();
        if (inFlight.size() == MAX_IN_FLIGHT && !engine.isCommitted(inFlight.getFirst().ticket)) {
            engine.commit();
        }
    }

    private void release(Group group) {
        Bytes held = group.held;
        for (int at = 0; at < held.length(); ) {
            long entry = BigEndian.getLong(held.array(), at);
            int length = (int) (entry & 0xffff);
            network.send(entry >>> 16, held.array(), at + ENTRY_BYTES, length);
            at += ENTRY_BYTES + length;
        }
        held.clear();
        spare.addLast(group);
    }

    /** Throws if a commit has failed. The engine may then show writes that are not durable, so it is not used again. */
    public void requireHealthy() {
        if (failure != null) {
            throw new RunFailedException(failure);
        }
    }
}
