package io.reachbench.p4.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.LongStream;

/**
 * A table whose key is one word, and each of whose entries is an interval of it: a prefix or a range, below any exact
 * fields. The intervals are cut into disjoint ones. A key's top bits pick the few among which it is bisected.
 */
public final class IntervalIndex extends NumberedIndex {
    private static final int BUCKETS_PER_INTERVAL = 2;

    /** More would not stay in the processor's cache. */
    private static final int MAX_BUCKETS = 0xffff;

    // Rebuilt by the first lookup after a change, so that filling a table is not quadratic.
    private boolean stale = true;
    /** Where each disjoint interval starts, biased for signed comparison. The first starts at zero. */
    private long[] starts = {};

    private int[] winners = {};
    /** For each bucket, the interval that holds its lowest key or, if that holds all its keys, ~row. */
    private int[] buckets = {};

    private int shift;

    /** {@code order} is 0 for the entry that wins over all others. The bounds are biased. */
    private record Interval(long first, long last, int order, int row) {}

    IntervalIndex(int rowWords) {
        super(rowWords);
    }

    int find(long key) {
        if (stale) {
            rebuild();
        }
        int at = buckets[(int) Math.min(key >>> shift, buckets.length - 1)];
        if (at < 0) {
            return ~at;
        }
        // Gallop, since a bucket may have one interval or, if the keys cluster, most of them.
        long biased = key ^ Long.MIN_VALUE;
        int span = 1;
        while (at + span < starts.length && starts[at + span] <= biased) {
            at += span;
            span *= 2;
        }
        for (span /= 2; span > 0; span /= 2) {
            at += at + span < starts.length && starts[at + span] <= biased ? span : 0;
        }
        return winners[at];
    }

    @Override
    int find(long[] memory, int address) {
        return find(memory[address]);
    }

    private void rebuild() {
        List<Rule> ranked = new ArrayList<>(entries.keySet());
        ranked.sort(Comparator.comparingInt(rule -> rule.rank));
        List<Interval> intervals = new ArrayList<>();
        for (Rule rule : ranked) {
            intervals.add(new Interval(
                    rule.first() ^ Long.MIN_VALUE, rule.last() ^ Long.MIN_VALUE, intervals.size(), get(rule)));
        }
        intervals.sort(Comparator.comparingLong(Interval::first));
        cut(intervals);
        fillBuckets();
        stale = false;
    }

    /** Sweeps the keys upwards, and starts a disjoint interval wherever the winner changes. */
    private void cut(List<Interval> byFirst) {
        long[] points = LongStream.concat(
                        LongStream.of(Long.MIN_VALUE),
                        byFirst.stream()
                                .flatMapToLong(interval -> LongStream.of(interval.first(), interval.last() + 1)))
                .sorted()
                .toArray();
        winners = new int[points.length];
        Queue<Interval> open = new PriorityQueue<>(Comparator.comparingInt(Interval::order));
        int next = 0;
        int count = 0;
        for (long point : points) {
            while (next < byFirst.size() && byFirst.get(next).first() <= point) {
                open.add(byFirst.get(next++));
            }
            while (!open.isEmpty() && open.element().last() < point) {
                open.remove();
            }
            int row = open.isEmpty() ? 0 : open.element().row();
            if (count == 0 || winners[count - 1] != row) {
                points[count] = point;
                winners[count++] = row;
            }
        }
        starts = Arrays.copyOf(points, count);
    }

    private void fillBuckets() {
        long highest = starts[starts.length - 1] ^ Long.MIN_VALUE;
        int bucketBits = Integer.SIZE
                - Integer.numberOfLeadingZeros(Math.min(MAX_BUCKETS, BUCKETS_PER_INTERVAL * starts.length));
        // At least 1, so that a shifted key is never negative.
        shift = Math.max(1, Long.SIZE - Long.numberOfLeadingZeros(highest) - bucketBits);
        buckets = new int[(int) (highest >>> shift) + 1];
        int at = 0;
        for (int bucket = 0; bucket < buckets.length; bucket++) {
            long lowest = ((long) bucket << shift) ^ Long.MIN_VALUE;
            while (at + 1 < starts.length && starts[at + 1] <= lowest) {
                at++;
            }
            boolean whole = at + 1 == starts.length || (starts[at + 1] ^ Long.MIN_VALUE) >>> shift > bucket;
            buckets[bucket] = whole ? ~winners[at] : at;
        }
    }

    @Override
    void added(Rule rule, int row) {
        stale = true;
    }

    @Override
    void removed(Rule rule) {
        stale = true;
    }
}
