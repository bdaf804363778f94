package io.reachbench.harness.simulation.replay;

import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.driver.VirtualDriver;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.workload.Workload;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.harness.simulation.ServerTap;
import io.reachbench.harness.simulation.ServiceTimes;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.harness.simulation.VirtualRack;
import io.reachbench.metrics.Metrics;
import io.reachbench.server.ServerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * What a short run with assumed times shows of a rack's balance.
 *
 * @param requests at each server
 * @param window the user's, or one that keeps the busiest servers at work
 * @param bursts the sizes of the busiest server's bursts at that window, in order
 */
public record Survey(long operations, List<Long> requests, int window, List<Integer> bursts) {
    private static final long OPERATIONS = 200_000;
    private static final long OPERATIONS_PER_SERVER = 400;
    private static final int FIRST_WINDOW = 512;

    /** With this many waiting on average, a server among equals is idle under 1% of the time. */
    private static final int QUEUE = 64;

    private static final int MIN_QUEUE = 24;

    /** Queues that grow during a run overstate its throughput, so a server's is at most this part of its requests. */
    private static final double QUEUE_SHARE = 0.005;

    /** The same for servers that share commits, where too short a queue would understate it by more. */
    private static final double BATCHED_QUEUE_SHARE = 0.02;

    /** Where the cache answers nearly everything, no number of operations on the links would fill the servers. */
    private static final int MAX_ON_LINKS = 8192;

    private static final int MAX_BURSTS_KEPT = 2000;

    /** Takes the length of the run that it prepares. Throws {@link CancellationException} once {@code stop} holds. */
    static Survey of(RackModel steady, RunPlan.Extent run, BooleanSupplier stop) {
        Settings settings = steady.settings();
        long maxOperations = run.operations() == 0 ? Long.MAX_VALUE : Math.max(ReplayLength.FEWEST, run.operations());
        long operations = Math.min(
                maxOperations, Math.max(OPERATIONS, OPERATIONS_PER_SERVER * settings.get(ServerSettings.SERVERS)));
        Optional<Integer> given = settings.get(DriverSettings.WINDOW);
        Survey first = run(steady, given.orElseGet(() -> steady.largestWindow(FIRST_WINDOW)), operations, stop);
        if (given.isPresent()) {
            return first;
        }
        int window = steady.largestWindow(Math.min(
                first.windowToSaturate(settings, run), Math.max(1, maxOperations / VirtualDriver.STEADY_WINDOWS / 2)));
        // Only a replay has a use for the bursts.
        List<Integer> bursts = settings.get(SimulationSettings.COST).isPresent()
                ? List.of()
                : run(steady, window, operations, stop).bursts;
        return new Survey(first.operations, first.requests, window, bursts);
    }

    private static Survey run(RackModel steady, int window, long operations, BooleanSupplier stop) {
        Settings settings = steady.settings();
        List<List<Integer>> bursts = Stream.<List<Integer>>generate(ArrayList::new)
                .limit(settings.get(ServerSettings.SERVERS))
                .toList();
        RunPlan plan = RunPlan.from(
                settings.with(DriverSettings.WINDOW.name(), Integer.toString(window)),
                new RunPlan.Extent(Duration.ZERO, operations, Duration.ZERO));
        try (VirtualRack rack = new VirtualRack(
                        steady, ServiceTimes.assumed(settings), server -> keeping(bursts.get(server)), stop);
                Workload workload = steady.workload().runPhase(rack.clock(), plan.seed())) {
            bursts.forEach(List::clear);
            Measurement run = rack.run(workload, plan, new TallyCollector(), progress -> {}, reading -> {});
            if (run.interrupted()) {
                throw new CancellationException();
            }
            // To the end of the drain, so that what still waits at the busiest server counts.
            List<Long> requests = rack.roles().stream()
                    .filter(role -> role.kind().equals(Role.SERVER))
                    .map(role -> Metrics.REQUESTS.in(role.counters()))
                    .toList();
            return new Survey(
                    run.operations(), requests, window, bursts.get(requests.indexOf(Collections.max(requests))));
        }
    }

    private static ServerTap keeping(List<Integer> bursts) {
        return new ServerTap() {
            @Override
            public void burstBegan(int requests) {
                if (bursts.size() < MAX_BURSTS_KEPT) {
                    bursts.add(requests);
                }
            }
        };
    }

    /** A queue for each server that may be the busiest, what queueing theory expects at the others, and what is on the links. */
    private long windowToSaturate(Settings settings, RunPlan.Extent run) {
        int batch = settings.get(SimulationSettings.COST).isPresent() ? 1 : settings.get(ServerSettings.BATCH);
        double inRun = requestsAtBusiest(settings, run);
        double queue = Math.max(
                MIN_QUEUE,
                batch == 1
                        ? Math.min(QUEUE, QUEUE_SHARE * inRun)
                        : Math.min(Math.max(QUEUE, 2 * batch), BATCHED_QUEUE_SHARE * inRun));
        double most = (double) Math.max(1, Collections.max(requests));
        // Half is the M/D/1 queue. Servers that share commits need bursts as well, though smaller ones if they have
        // less to do.
        double spread = batch == 1 ? 0.5 : Math.max(1, queue / QUEUE);
        double queued = requests.stream()
                .mapToDouble(count -> (double) count >= 0.99 * most - 3 * Math.sqrt(most)
                        ? queue
                        : Math.min(queue, spread * (double) count / (most - (double) count)))
                .sum();
        // What the switch answers goes only half the way.
        double trips =
                (1 + (double) requests.stream().mapToLong(Long::longValue).sum() / (double) Math.max(1, operations))
                        / 2;
        double onLinks =
                capacity(ServiceTimes.assumed(settings)) * trips * (double) VirtualRack.roundTripNanos(settings) / 1e9;
        return Math.round(Math.max(queued, 3 * queue) + Math.min(MAX_ON_LINKS, onLinks));
    }

    /** How many requests the busiest server gets in the measured period. A time is turned into requests by the assumed cost. */
    double requestsAtBusiest(Settings settings, RunPlan.Extent run) {
        double byTime = run.time().isZero()
                ? Double.POSITIVE_INFINITY
                : (double) run.time().toNanos() / ServiceTimes.assumed(settings).meanNanosPerRequest();
        return run.operations() == 0 ? byTime : Math.min(byTime, (double) run.operations() * busiestShare());
    }

    int busiest() {
        return requests.indexOf(Collections.max(requests));
    }

    /** Whether this server's count is so near the busiest one's that chance may be all that parts them. */
    boolean isAmongBusiest(int server) {
        double most = (double) Collections.max(requests);
        return (double) requests.get(server) >= 0.97 * most - 5 * Math.sqrt(most);
    }

    /** The operations a second at which the busiest server would always be at work. */
    double capacity(ServiceTimes times) {
        return 1e9 / times.meanNanosPerRequest() / busiestShare();
    }

    /** The busiest server's requests for each operation. */
    public double busiestShare() {
        return (double) Math.max(1, Collections.max(requests)) / (double) Math.max(1, operations);
    }
}
