package io.reachbench.server;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Transport;
import io.reachbench.net.wire.BigEndian;
import org.jspecify.annotations.Nullable;

/**
 * The server's only way to send. It holds every reply, a read's included, until the state that the reply shows is
 * committed, and lets a whole burst share that commit.
 */
final class GroupCommit implements Transport {
    /** A commit is forced once this much is held, so the most ever held is this and one reply. */
    private static final int MAX_HELD_BYTES = 128 * 1024;

    private static final int ENTRY_BYTES = 8;

    private final Engine engine;
    private final Transport network;
    private final int maxRequests;
    private final Counter groups;
    private final Bytes held = new Bytes();
    private int requests;
    private @Nullable String failure;

    GroupCommit(Engine engine, int maxRequests, Environment environment) {
        this.engine = engine;
        this.maxRequests = maxRequests;
        network = environment.transport();
        groups = environment.counters().declare("commitGroups");
    }

    @Override
    public void send(long to, byte[] data, int offset, int length) {
        int at = held.length();
        BigEndian.putLong(held.resize(at + ENTRY_BYTES), at, to << 16 | length);
        held.append(data, offset, length);
    }

    /** Call after each request's reply. */
    void endRequest() {
        if (++requests >= maxRequests || held.length() >= MAX_HELD_BYTES) {
            commit();
        }
    }

    /** Commits and sends what is held. If the commit fails it is dropped, and its requests are refused when retried. */
    void commit() {
        if (requests == 0) {
            return;
        }
        groups.increment();
        requests = 0;
        if (failure == null) {
            try {
                engine.commit();
            } catch (RunFailedException e) {
                failure = String.valueOf(e.getMessage());
                held.clear();
            }
        }
        for (int at = 0; at < held.length(); ) {
            long entry = BigEndian.getLong(held.array(), at);
            int length = (int) (entry & 0xffff);
            network.send(entry >>> 16, held.array(), at + ENTRY_BYTES, length);
            at += ENTRY_BYTES + length;
        }
        held.clear();
    }

    /** Throws if a commit has failed. The engine may then show writes that are not durable, so it is not used again. */
    void requireHealthy() {
        if (failure != null) {
            throw new RunFailedException(failure);
        }
    }
}
