package io.reachbench.client.workload;

import static io.reachbench.client.workload.WorkloadSettings.DISTRIBUTION;
import static io.reachbench.client.workload.WorkloadSettings.EXPONENTIAL_FRACTION;
import static io.reachbench.client.workload.WorkloadSettings.EXPONENTIAL_PERCENTILE;
import static io.reachbench.client.workload.WorkloadSettings.HOT_DATA;
import static io.reachbench.client.workload.WorkloadSettings.HOT_OPERATIONS;
import static io.reachbench.client.workload.WorkloadSettings.INSERTS;
import static io.reachbench.client.workload.WorkloadSettings.MAX_COUNT;
import static io.reachbench.client.workload.WorkloadSettings.OPERATION_COUNT;
import static io.reachbench.client.workload.WorkloadSettings.THETA;
import static io.reachbench.client.workload.WorkloadSettings.ZIPFIAN_CONSTANT;

import io.reachbench.api.Settings;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** A request distribution: which record an operation chooses. One serves all the threads of one run. */
interface Popularity {
    /** One thread's draws. */
    interface Chooser {
        /** A record below {@code existing}, the number of records known to be stored. */
        long next(long existing);
    }

    /** A distribution that draws a rank and then finds its record, so that ranks can move to other records. */
    interface Ranked extends Popularity {
        long ranks();

        /** Draws in which each rank stands for the record that began with the rank that {@code holder} gives. */
        Chooser chooser(SplittableRandom random, LongUnaryOperator holder);

        @Override
        default Chooser chooser(SplittableRandom random) {
            return chooser(random, rank -> rank);
        }
    }

    Chooser chooser(SplittableRandom random);

    /** Whether a record may be drawn some time before its request is made. */
    default boolean drawsAhead() {
        return true;
    }

    /** Up to {@code limit} distinct loaded records, the most often chosen first. */
    default LongStream hottest(RecordRange records, int limit) {
        return LongStream.range(0, Math.min(limit, records.count())).map(rank -> records.first() + rank);
    }

    static Popularity from(Settings settings, RecordRange records) {
        return switch (settings.get(DISTRIBUTION)) {
            case UNIFORM -> random -> existing -> records.first() + random.nextLong(records.count());
            case EXACTZIPFIAN ->
                new Zipf(records.first(), records.count(), new ExactZipf(records.count(), exponent(settings)));
            case ZIPFIAN -> {
                // YCSB leaves room for twice the expected inserts and one more. Its hot keys depend on that size.
                double room = settings.get(OPERATION_COUNT) * settings.get(INSERTS) * 2;
                yield new ScrambledZipf(
                        records.first(), records.count() + Math.min((long) room, MAX_COUNT) + 1, exponent(settings));
            }
            case MIXGRAPH -> new MixgraphPopularity(records);
            case LATEST -> new Latest(exponent(settings));
            case SEQUENTIAL -> new Sequential(records.first(), records.count(), new AtomicLong());
            case HOTSPOT ->
                new Hotspot(records, (long) (records.count() * settings.get(HOT_DATA)), settings.get(HOT_OPERATIONS));
            case EXPONENTIAL ->
                new Exponential(records.total()
                        * settings.get(EXPONENTIAL_FRACTION)
                        / -Math.log1p(-settings.get(EXPONENTIAL_PERCENTILE) / 100));
        };
    }

    /** The exponent of the requests' Zipf law, if they follow one. */
    static double exponent(Settings settings) {
        boolean own = settings.get(DISTRIBUTION) == WorkloadSettings.Distribution.EXACTZIPFIAN && settings.isSet(THETA);
        return settings.get(own ? THETA : ZIPFIAN_CONSTANT);
    }

    private static LongStream newestFirst(RecordRange records, int limit) {
        return LongStream.range(0, Math.min(limit, records.total())).map(age -> records.total() - 1 - age);
    }

    record Zipf(long first, long ranks, ExactZipf law) implements Ranked {
        @Override
        public Chooser chooser(SplittableRandom random, LongUnaryOperator holder) {
            return existing -> first + holder.applyAsLong(law.next(random));
        }
    }

    /** YCSB's {@code zipfian}: a rank among ten billion, hashed into the key space. */
    record ScrambledZipf(long first, long span, double theta, long reciprocal) implements Ranked {
        private static final long RANKS = 10_000_000_001L;

        /** Draws that may miss the stored records, which are few when a run expects far more inserts than it has. */
        private static final int MAX_DRAWS = 256;

        ScrambledZipf(long first, long span, double theta) {
            this(first, span, theta, Long.MAX_VALUE / span);
        }

        @Override
        public long ranks() {
            return RANKS;
        }

        @Override
        public Chooser chooser(SplittableRandom random, LongUnaryOperator holder) {
            GrayZipf ranks = new GrayZipf(RANKS, theta);
            return existing -> {
                for (int draws = 1; ; draws++) {
                    long record = recordAt(holder.applyAsLong(ranks.next(random)));
                    if (record < existing) {
                        return record;
                    }
                    if (draws == MAX_DRAWS) {
                        return first + record % (existing - first);
                    }
                }
            };
        }

        @Override
        public LongStream hottest(RecordRange records, int limit) {
            long wanted = Math.min(limit, records.count());
            LongStream byRank = LongStream.range(0, MAX_DRAWS * wanted)
                    .map(this::recordAt)
                    .filter(record -> record < records.total());
            return LongStream.concat(byRank, Ranked.super.hottest(records, limit))
                    .distinct()
                    .limit(wanted);
        }

        private long recordAt(long rank) {
            // hash % span without a 64-bit division. The estimated quotient is at most three short.
            long hash = KeyNames.hash(rank);
            long rest = hash - 2 * Math.multiplyHigh(hash, reciprocal) * span;
            for (int i = 0; i < 3; i++) {
                rest -= span & ~((rest - span) >> 63);
            }
            return first + rest;
        }
    }

    record Latest(double theta) implements Popularity {
        @Override
        public Chooser chooser(SplittableRandom random) {
            GrayZipf ages = new GrayZipf(1, theta);
            return existing -> {
                ages.resize(existing);
                return existing - 1 - ages.next(random);
            };
        }

        @Override
        public LongStream hottest(RecordRange records, int limit) {
            return newestFirst(records, limit);
        }
    }

    record Sequential(long first, long count, AtomicLong drawn) implements Popularity {
        @Override
        public Chooser chooser(SplittableRandom random) {
            return existing -> first + drawn.getAndIncrement() % count;
        }

        @Override
        public boolean drawsAhead() {
            return false;
        }
    }

    record Hotspot(RecordRange all, long hot, double hotShare) implements Popularity {
        @Override
        public Chooser chooser(SplittableRandom random) {
            long cold = all.count() - hot;
            return existing -> cold == 0 || (hot > 0 && random.nextDouble() < hotShare)
                    ? all.first() + random.nextLong(hot)
                    : all.first() + hot + random.nextLong(cold);
        }

        @Override
        public LongStream hottest(RecordRange records, int limit) {
            long start = hotShare * all.count() >= hot ? 0 : hot;
            return LongStream.range(0, Math.min(limit, all.count()))
                    .map(rank -> all.first() + (start + rank) % all.count());
        }
    }

    record Exponential(double meanAge) implements Popularity {
        @Override
        public Chooser chooser(SplittableRandom random) {
            return existing -> {
                // Inverts the distribution cut off at the oldest record, which is what redrawing would give.
                double age = -meanAge * Math.log1p(random.nextDouble() * Math.expm1(-existing / meanAge));
                return Math.max(0, existing - 1 - (long) age);
            };
        }

        @Override
        public LongStream hottest(RecordRange records, int limit) {
            return newestFirst(records, limit);
        }
    }
}
