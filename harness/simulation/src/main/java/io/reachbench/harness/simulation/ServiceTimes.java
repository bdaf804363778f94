package io.reachbench.harness.simulation;

import io.reachbench.api.Settings;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;

/** How long a simulated server's work takes. */
public final class ServiceTimes {
    /** As many datagrams as a real server reads before it ticks. */
    private static final int BURST_DATAGRAMS = 1024;

    private final BurstTimes bursts;
    private final Optional<TimeDistribution> syncs;
    private final double requestNanos;
    private final long packetNanos;
    private final int maxBurst;

    private ServiceTimes(TimesBySize bursts, TimesBySize syncs, Settings settings, int maxBurst) {
        this.bursts = new BurstTimes(bursts);
        this.syncs = syncs.count() == 0 ? Optional.empty() : Optional.of(new TimeDistribution(syncs));
        this.maxBurst = maxBurst;
        requestNanos = (double) bursts.totalNanos() / (double) bursts.totalSize();
        packetNanos =
                settings.get(SimulationSettings.PACKET).orElse(Duration.ZERO).toNanos();
    }

    /**
     * @param bursts the server's thread, by the requests in a burst
     * @param syncs the waits for the disk beside that thread, by the writes that they cover. None if commits end at once
     */
    public static ServiceTimes measured(TimesBySize bursts, TimesBySize syncs, Settings settings) {
        return new ServiceTimes(bursts, syncs, settings, BURST_DATAGRAMS);
    }

    /** A server that takes one datagram at a time, as queueing theory's do. */
    public static ServiceTimes fixed(Duration cost, Settings settings) {
        return new ServiceTimes(TimesBySize.linear(0, cost.toNanos()), new TimesBySize(), settings, 1);
    }

    /** Those of {@code sim.cost} if it is fixed, and otherwise a guess for routing requests before anything is measured. */
    public static ServiceTimes assumed(Settings settings) {
        return settings.get(SimulationSettings.COST)
                .map(cost -> fixed(cost, settings))
                .orElseGet(() -> measured(TimesBySize.linear(5000, 3000), new TimesBySize(), settings));
    }

    public double meanNanosPerRequest() {
        return requestNanos + (double) packetNanos;
    }

    int maxBurst() {
        return maxBurst;
    }

    /** For one server: the time of each request in its next burst, by the requests in that. */
    IntToDoubleFunction requestTimes(RandomGenerator random) {
        IntToDoubleFunction draws = bursts.draws(random);
        return requests -> draws.applyAsDouble(requests) / requests + (double) packetNanos;
    }

    /** For one server: the time of its next sync, by the writes that it covers. Empty if commits end at once. */
    Optional<IntToDoubleFunction> syncTimes(RandomGenerator random) {
        return syncs.map(times -> times.draws(random));
    }
}
