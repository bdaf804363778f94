package io.reachbench.harness.simulation;

import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;

/**
 * Gives the times of a server's bursts. A pause, such as a write stall or a garbage collection, is owed to all the
 * requests before it, and not to the size of the burst that it fell in. So pauses are taken out of their samples, and
 * come once in as many requests as they did.
 */
final class BurstTimes {
    /** A sample holds a pause if it is so many times as long as is usual for its size, and longer by so much. */
    private static final double PAUSE_FACTOR = 4;

    private static final long MIN_PAUSE_NANOS = 1_000_000;

    private final TimeDistribution work;
    private final Optional<TimeDistribution> pauses;
    private final double requestsPerPause;

    BurstTimes(TimesBySize bursts) {
        TimesBySize unpaused = new TimesBySize();
        TimesBySize paused = new TimesBySize();
        for (List<TimesBySize.Sample> alike : bursts.byPowerOfTwo().values()) {
            double median = alike.get((alike.size() - 1) / 2).nanosEach();
            for (TimesBySize.Sample sample : alike) {
                long usual = Math.round(median * sample.size());
                if ((double) sample.nanos()
                        >= Math.max(PAUSE_FACTOR * (double) usual, (double) (usual + MIN_PAUSE_NANOS))) {
                    unpaused.add(sample.size(), usual);
                    paused.add(1, sample.nanos() - usual);
                } else {
                    unpaused.add(sample.size(), sample.nanos());
                }
            }
        }
        work = new TimeDistribution(unpaused);
        pauses = paused.count() == 0 ? Optional.empty() : Optional.of(new TimeDistribution(paused));
        requestsPerPause = (double) bursts.totalSize() / (double) Math.max(1, paused.count());
    }

    /** For one server: the time of its next burst, by the requests in that. */
    IntToDoubleFunction draws(RandomGenerator random) {
        IntToDoubleFunction working = work.draws(random);
        if (pauses.isEmpty()) {
            return working;
        }
        IntToDoubleFunction pausing = pauses.get().draws(random);
        double[] untilPause = {random.nextDouble(requestsPerPause)};
        return requests -> {
            double nanos = working.applyAsDouble(requests);
            for (untilPause[0] -= requests; untilPause[0] < 0; untilPause[0] += requestsPerPause) {
                nanos += pausing.applyAsDouble(1);
            }
            return nanos;
        };
    }
}
