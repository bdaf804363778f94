package io.reachbench.client.workload;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One thread's view of who holds each rank after some number of changes. It is always a permutation, so the
 * distribution keeps its shape, and it follows from that number alone, so threads agree without sharing it.
 */
sealed interface Ranking {
    /** The initial rank of the key that has {@code rank} after {@code changes}, a number that must never fall. */
    long holder(long rank, long changes);

    /** Each change moves every key {@code step} ranks up, or down if that is negative, and round the end. */
    final class Rotation implements Ranking {
        private final long ranks;
        private final long step;
        private long applied;
        private long offset;

        Rotation(long ranks, long step) {
            this.ranks = ranks;
            this.step = step;
        }

        @Override
        public long holder(long rank, long changes) {
            for (; applied < changes; applied++) {
                offset = Math.floorMod(offset + step, ranks);
            }
            return rank + offset < ranks ? rank + offset : rank + offset - ranks;
        }
    }

    /**
     * Each change gives some random hot ranks to cold keys. Think of the ranks as rows as wide as the hot set: a hot
     * rank takes its keys from its own column, the coldest first, and its first key stands in for the one it took.
     * That needs one number for each hot rank, however many changes there have been.
     */
    final class Swaps implements Ranking {
        private final long rows;
        private final int keysPerChange;
        private final SplittableRandom random;
        private final int[] columns;
        private final long[] sourceRows;
        private long applied;

        Swaps(long ranks, int hotSet, int keysPerChange, long seed) {
            rows = ranks / hotSet;
            this.keysPerChange = keysPerChange;
            random = new SplittableRandom(seed);
            columns = IntStream.range(0, hotSet).toArray();
            sourceRows = new long[hotSet];
        }

        @Override
        public long holder(long rank, long changes) {
            for (; applied < changes; applied++) {
                change();
            }
            int column = (int) (rank % columns.length);
            long source = sourceRows[column] * columns.length + column;
            if (rank == column) {
                return source;
            }
            return rank == source ? column : rank;
        }

        /** A partial shuffle picks distinct columns. */
        private void change() {
            for (int i = 0; i < keysPerChange; i++) {
                int picked = random.nextInt(i, columns.length);
                int column = columns[picked];
                columns[picked] = columns[i];
                columns[i] = column;
                sourceRows[column] = Math.floorMod(sourceRows[column] - 1, rows);
            }
        }
    }
}
