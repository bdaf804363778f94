package io.reachbench.client.workload;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The model of key ranges in Cao et al., FAST 2020, with the parameters that RocksDB's db_bench documents. Unlike there,
 * the ranges' weights are not rounded, and the key has a draw of its own.
 */
final class MixgraphPopularity implements Popularity {
    static final int RANGES = 30;

    private static final double RANK_SCALE = 0.002312;
    private static final double RANK_POWER = 0.3467;

    /** It has no factor in common with the number of ranges, so that its multiples shuffle them. */
    private static final int SHUFFLE = 7;

    private final RecordRange records;
    private final AliasTable ranges = new AliasTable(
            IntStream.range(0, RANGES).mapToDouble(MixgraphPopularity::weight).toArray());

    MixgraphPopularity(RecordRange records) {
        this.records = records;
    }

    /** Of a range, where 0 is the hottest. */
    static double weight(int range) {
        return 14.18 * Math.exp(-2.917 * (range + 1)) + 0.0164 * Math.exp(-0.08082 * (range + 1));
    }

    @Override
    public Chooser chooser(SplittableRandom random) {
        return existing -> record(ranges.pick(random.nextLong()), (long)
                Math.ceil(Math.pow((1 - random.nextDouble()) / RANK_SCALE, 1 / RANK_POWER)));
    }

    private long record(int range, long rank) {
        long size = Math.max(1, records.count() / RANGES);
        return records.first() + (range * SHUFFLE % RANGES * size + KeyNames.hash(rank) % size) % records.count();
    }

    private record Ranked(int range, long rank) {
        double share() {
            return weight(range) * (Math.pow((double) rank, RANK_POWER) - Math.pow(rank - 1.0, RANK_POWER));
        }
    }

    @Override
    public LongStream hottest(RecordRange all, int limit) {
        Queue<Ranked> next =
                new PriorityQueue<>(Comparator.comparingDouble(Ranked::share).reversed());
        IntStream.range(0, RANGES).forEach(range -> next.add(new Ranked(range, 1)));
        // In a small table many ranks share a record, so the first records make up the number.
        LongStream byShare = LongStream.range(0, 4L * limit).map(unused -> {
            Ranked top = next.remove();
            next.add(new Ranked(top.range(), top.rank() + 1));
            return record(top.range(), top.rank());
        });
        return LongStream.concat(byShare, Popularity.super.hottest(all, limit))
                .distinct()
                .limit(limit);
    }
}
