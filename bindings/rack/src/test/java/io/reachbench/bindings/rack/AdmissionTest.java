package io.reachbench.bindings.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSize;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.Transaction;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import io.reachbench.runtime.sim.SimulatedClient;
import io.reachbench.runtime.sim.VirtualRuntime;
import io.reachbench.runtime.topology.RoleKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Admission with its default settings and a cache of 160 slots, in virtual time. */
class AdmissionTest {
    private static final int SLOTS = 160;
    private static final int RECORDS = 20_000;
    private static final double IDEAL = zipfWeight(SLOTS) / zipfWeight(RECORDS);

    @Test
    void replacesACacheFullOfColdKeys() {
        Run run = new Run(TestStore.binding("farreach"), "cache.preload=cold");
        assertThat(run.hitRatio(100)).isLessThan(0.1);
        run.hitRatio(50_000);
        assertThat(run.hitRatio(20_000)).isGreaterThan(0.94 * IDEAL);
        assertThat(run.count("evictions")).isGreaterThan(SLOTS / 2);
    }

    @Test
    void netCacheLearnsFromReads() {
        Run run = new Run(TestStore.binding("netcache"), "cache.preload=cold readproportion=1 updateproportion=0");
        run.hitRatio(30_000);
        assertThat(run.hitRatio(10_000)).isGreaterThan(0.85 * IDEAL);
    }

    /** A small hot-out change costs few hits even if nothing is done about it, so this one takes every cached key. */
    @Tag("slow")
    @Test
    void forgetsKeysThatHaveGoneCold() {
        Run run = new Run(
                TestStore.binding("farreach"),
                "popularity.change=hot-out popularity.keys=160 popularity.requests=50000");
        run.hitRatio(50_000);
        assertThat(run.hitRatio(100)).isLessThan(0.2);
        run.hitRatio(39_900);
        assertThat(run.hitRatio(10_000)).isGreaterThan(0.85 * IDEAL);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"hot-in", "random"})
    void followsChanges(String pattern) {
        String changes = " popularity.keys=16 popularity.hotset=32 popularity.requests=20000";
        Run run = new Run(TestStore.binding("farreach"), "popularity.change=" + pattern + changes);
        for (int period = 0; period < 4; period++) {
            run.hitRatio(15_000);
            assertThat(run.hitRatio(5_000)).isGreaterThan(0.85 * IDEAL);
        }
        assertThat(run.count("evictions")).isGreaterThan(30);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(ints = {10 * SLOTS, 1000 * SLOTS})
    void staysQuietWhenNoKeyIsHotterThanAnother(int records) {
        Run run = new Run(TestStore.binding("farreach"), "requestdistribution=uniform recordcount=" + records);
        run.hitRatio(50_000);
        assertThat(run.count("hotKeyReports")).isLessThan(250);
        assertThat(run.count("evictions")).isLessThan(150);
    }

    private static double zipfWeight(int ranks) {
        return IntStream.rangeClosed(1, ranks)
                .mapToDouble(rank -> Math.pow(rank, -0.99))
                .sum();
    }

    /** One client that keeps a few requests outstanding. */
    private static final class Run {
        private static final int WINDOW = 16;
        private static final long LIMIT_NANOS = TimeUnit.MINUTES.toNanos(1);

        private final Simulation simulation = new Simulation(1, NetworkFaults.fair(20_000));
        private final Deque<Lane> idle = new ArrayDeque<>();
        private final VirtualRuntime system;
        private final SimulatedClient client;
        private int hits;

        private final class Lane {
            final Operation operation = new Operation(this::onEnd);
            final Transaction transaction;

            Lane(Function<Operation, Transaction> transactions) {
                transaction = transactions.apply(operation);
            }

            private void onEnd(Operation ended) {
                assertThat(ended.status().answered()).isTrue();
                hits += ended.cacheHit() ? 1 : 0;
                idle.add(this);
            }
        }

        Run(RackBinding binding, String properties) {
            String common = "servers=2 fieldcount=1 fieldlength=8 cache.valuebytes=8 readproportion=0"
                    + " updateproportion=1 requestdistribution=exactzipfian";
            Settings settings = Settings.empty().with("cache.size", "" + SLOTS).with("recordcount", "" + RECORDS);
            for (String property : (common + " " + properties).split(" ", -1)) {
                int equals = property.indexOf('=');
                settings = settings.with(property.substring(0, equals), property.substring(equals + 1));
            }
            CoreWorkload workload = new CoreWorkload(settings);
            system = new VirtualRuntime(binding.topology(settings, workload), simulation);
            client = system.connect(new ClientSize(WINDOW, 4, 0));
            Function<Operation, Transaction> transactions =
                    workload.runPhase(simulation, 1).join(new SplittableRandom(1));
            IntStream.range(0, WINDOW).forEach(lane -> idle.add(new Lane(transactions)));
            assertThat(simulation.runUntil(() -> client.isReady() && count("admissions") == SLOTS, LIMIT_NANOS))
                    .isTrue();
        }

        /** Makes the next so many requests. */
        double hitRatio(int requests) {
            hits = 0;
            for (int i = 0; i < requests; i++) {
                simulation.runUntil(() -> !idle.isEmpty(), LIMIT_NANOS);
                Lane lane = idle.remove();
                lane.transaction.begin();
                client.submit(lane.operation);
            }
            simulation.runUntil(() -> idle.size() == WINDOW, LIMIT_NANOS);
            return (double) hits / requests;
        }

        long count(String counter) {
            return system.roles(RoleKind.CONTROLLER).get(0).total(Metrics.named(counter));
        }
    }
}
