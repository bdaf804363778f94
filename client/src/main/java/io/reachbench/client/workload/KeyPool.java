package io.reachbench.client.workload;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToIntFunction;

/**
 * A workload's requests to two of the servers. They are drawn before the run, because passing over the other servers'
 * requests during it would make the client the limit. An operation draws one record, so both requests of a
 * read-modify-write go to one server.
 */
public final class KeyPool {
    /** Records that a thread takes at once. */
    private static final int CHUNK = 256;

    /** Drawing stops early if fewer than one request in this many is for the two servers. */
    private static final long MAX_DRAWS_EACH = 2048;

    private final KeySpace source;
    private final long[] records;
    private final AtomicLong taken = new AtomicLong();
    private int size;
    private int ofFirst;

    /** Draws {@code wanted} requests to {@code first} and {@code second}, which may be the same server. */
    public KeyPool(
            CoreWorkload workload,
            ToIntFunction<Bytes> serverOfKey,
            int first,
            int second,
            int wanted,
            SplittableRandom random) {
        source = workload.spaces().get(0);
        records = new long[wanted];
        Popularity.Chooser chooser = source.popularity().chooser(random);
        Bytes key = new Bytes();
        for (long draws = MAX_DRAWS_EACH * wanted; draws > 0 && size < wanted; draws--) {
            long record = chooser.next(source.records.total());
            source.table.keys().write(record, key);
            int server = serverOfKey.applyAsInt(key);
            if (server == first || server == second) {
                records[size++] = record;
                ofFirst += server == first ? 1 : 0;
            }
        }
        if (ofFirst == 0) {
            throw new RunFailedException("the workload has next to no requests for server " + first);
        }
    }

    /** The workload's mix on these records, in the order they were drawn, and then on the same again. */
    public Workload workload() {
        return source.runPhase(random -> new Cursor());
    }

    /** The part of the requests that is for the first server. */
    public double shareOfFirst() {
        return (double) ofFirst / size;
    }

    /** Whether some of the draws had to be used twice. */
    public boolean ranOut() {
        return taken.get() > size;
    }

    private final class Cursor implements Popularity.Chooser {
        private int at;
        private int left;

        @Override
        public long next(long existing) {
            if (left == 0) {
                at = (int) (taken.getAndAdd(CHUNK) % size);
                left = CHUNK;
            }
            left--;
            long record = records[at];
            at = at + 1 == size ? 0 : at + 1;
            return record;
        }
    }
}
