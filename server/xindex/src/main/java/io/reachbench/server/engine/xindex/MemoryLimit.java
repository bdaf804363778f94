package io.reachbench.server.engine.xindex;

import io.reachbench.api.RunFailedException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * The limit that the indexes of one factory share. Sizes are those of a JVM with compressed references. The last
 * sixteenth is kept for old versions, so that a full index can still be overwritten while it is scanned.
 */
final class MemoryLimit {
    /** A cell, and a generous share of its group's array, buffer, filter and models. */
    static final int KEY_BYTES = 24 + 32;

    /** A version, and its cell's place on the list in {@link VersionedCells}. */
    static final int VERSION_BYTES = 32 + 24;

    private static final int ARRAY_HEADER_BYTES = 16;

    private final long limit;
    private final AtomicLong used = new AtomicLong();

    MemoryLimit(long limit) {
        this.limit = limit;
    }

    static long of(byte[] array) {
        return (ARRAY_HEADER_BYTES + array.length + 7L) & -8L;
    }

    Account open() {
        return new Account();
    }

    /** One index's part. */
    final class Account {
        private final LongAdder bytes = new LongAdder();

        /**
         * Takes that many bytes, if they fit.
         *
         * @param forData false if they are only needed to keep an old version
         */
        boolean take(long amount, boolean forData) {
            if (amount == 0) {
                return true;
            }
            long ceiling = forData ? limit - limit / 16 : limit;
            long before;
            do {
                before = used.get();
                if (before + amount > ceiling) {
                    return false;
                }
            } while (!used.compareAndSet(before, before + amount));
            bytes.add(amount);
            return true;
        }

        /** Takes them whatever the limit, or gives them back if the amount is negative. */
        void add(long amount) {
            if (amount != 0) {
                used.addAndGet(amount);
                bytes.add(amount);
            }
        }

        long bytes() {
            return bytes.sum();
        }

        RunFailedException refusal() {
            return new RunFailedException("xindex is full: it has reached its limit of " + (limit >> 20)
                    + " MB. Store fewer or smaller records, or raise xindex.limit, which is half of the heap unless"
                    + " set; -jvm-args=-Xmx8g gives a larger heap");
        }

        /** Gives everything back. Call it once, after the last change. */
        void close() {
            used.addAndGet(-bytes());
        }
    }
}
