package io.reachbench.client.workload;

import static io.reachbench.client.workload.ChangeSettings.HOT_SET;
import static io.reachbench.client.workload.ChangeSettings.KEYS;
import static io.reachbench.client.workload.ChangeSettings.PATTERN;
import static io.reachbench.client.workload.ChangeSettings.PERIOD;
import static io.reachbench.client.workload.ChangeSettings.REQUESTS;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.ChangeSettings.Pattern;
import io.reachbench.net.Clock;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * A distribution whose ranking changes at intervals, in the three patterns of NetCache (Jin et al., SOSP 2017). The
 * threads share only the count of requests, or the time of the first.
 */
final class ChangingPopularity implements Popularity {
    private static final long NOT_YET = Long.MIN_VALUE;

    private final Popularity.Ranked initial;
    private final Pattern pattern;
    private final int keys;
    private final int hotSet;
    private final long periodNanos;
    private final long periodRequests;
    private final Clock clock;
    private final long seed;
    private final AtomicLong claimed = new AtomicLong();
    private final AtomicLong startedAt = new AtomicLong(NOT_YET);

    private ChangingPopularity(
            Popularity.Ranked initial, Settings settings, RecordRange records, Clock clock, long seed) {
        this.initial = initial;
        this.clock = clock;
        this.seed = seed;
        pattern = settings.get(PATTERN);
        keys = settings.get(KEYS);
        // Leaves at least as many cold records as hot ones.
        hotSet = (int) Math.min(settings.get(HOT_SET), records.count() / 2);
        periodNanos = settings.get(PERIOD).toNanos();
        periodRequests = settings.get(REQUESTS).orElse(0L);
    }

    /** The distribution with the changes that the settings ask for, if any. They must have passed {@link #check}. */
    static Popularity apply(Popularity initial, Settings settings, RecordRange records, Clock clock, long seed) {
        return settings.get(PATTERN) != Pattern.NONE && initial instanceof Popularity.Ranked ranked
                ? new ChangingPopularity(ranked, settings, records, clock, seed)
                : initial;
    }

    /** Throws {@link BadInputException} if the changes cannot be made as the settings describe them. */
    static void check(Settings settings, RecordRange records) {
        Pattern pattern = settings.get(PATTERN);
        if (pattern == Pattern.NONE) {
            return;
        }
        if (!(Popularity.from(settings, records) instanceof Popularity.Ranked)) {
            throw new BadInputException(settings.describe(PATTERN) + " needs zipfian or exactzipfian, not "
                    + settings.describe(WorkloadSettings.DISTRIBUTION));
        }
        if (settings.isSet(PERIOD) && settings.get(REQUESTS).isPresent()) {
            throw new BadInputException(
                    "give " + settings.describe(PERIOD) + " or " + settings.describe(REQUESTS) + ", not both");
        }
        if (settings.get(KEYS) > records.count() / 2) {
            throw new BadInputException(
                    settings.describe(KEYS) + " must not exceed half of the " + records.count() + " records");
        }
        if (pattern == Pattern.RANDOM && settings.get(KEYS) > settings.get(HOT_SET)) {
            throw new BadInputException(settings.describe(KEYS) + " must not exceed " + settings.describe(HOT_SET));
        }
    }

    /** The changes in a few words that continue a summary, or nothing. */
    static String summary(Settings settings) {
        if (settings.get(PATTERN) == Pattern.NONE) {
            return "";
        }
        String spacing =
                settings.get(REQUESTS).map(count -> count + " requests").orElse(settings.text(PERIOD));
        return ", " + settings.get(PATTERN) + " of " + settings.get(KEYS) + " keys every " + spacing;
    }

    @Override
    public boolean drawsAhead() {
        return periodRequests > 0;
    }

    @Override
    public Chooser chooser(SplittableRandom random) {
        Ranking ranking = pattern == Pattern.RANDOM
                ? new Ranking.Swaps(initial.ranks(), hotSet, keys, seed)
                : new Ranking.Rotation(initial.ranks(), pattern == Pattern.HOT_IN ? -keys : keys);
        LongSupplier changesDue = periodRequests > 0 ? new RequestCount() : this::changesByTime;
        return new Chooser() {
            private final Chooser draws = initial.chooser(random, this::holder);
            private long changes;

            @Override
            public long next(long existing) {
                changes = changesDue.getAsLong();
                return draws.next(existing);
            }

            private long holder(long rank) {
                return ranking.holder(rank, changes);
            }
        };
    }

    private long changesByTime() {
        long now = clock.nanos();
        if (startedAt.get() == NOT_YET) {
            startedAt.compareAndSet(NOT_YET, now);
        }
        return Math.max(0, now - startedAt.get()) / periodNanos;
    }

    /** Numbers one thread's requests. It claims a batch of numbers at a time, so that threads rarely contend. */
    private final class RequestCount implements LongSupplier {
        private long next;
        private long end;

        @Override
        public long getAsLong() {
            if (next == end) {
                next = claimed.getAndAdd(KeyDraws.BATCH);
                end = next + KeyDraws.BATCH;
            }
            return next++ / periodRequests;
        }
    }
}
