package io.reachbench.harness.simulation.replay;

import io.reachbench.api.Settings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.meter.CpuTopology;
import io.reachbench.net.meter.Cpus;
import io.reachbench.net.meter.ThreadMeter;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.threads.CoreMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Replays several servers in turns of a few hundredths of a second on one core, so that a machine whose speed drifts
 * treats all alike. The engines' own threads and the JIT compiler get the other cores.
 */
final class Rounds {
    private static final int FEWEST = 20;
    private static final int SLICE_REQUESTS = 25_000;

    private static final long MAX_SLICE_NANOS = 500_000_000;

    /** A round is disturbed if other threads had the core for this part of it. */
    private static final double DISTURBED_SHARE = 0.1;

    private static final List<String> JIT_THREADS = List.of("C1 Compiler", "C2 Compiler");

    private record Round(List<ServerReplay.Slice> slices, boolean disturbed) {}

    private final List<Round> rounds = new ArrayList<>();

    private final int count;
    private final int warmups;

    private Rounds(List<ServerReplay> servers) {
        count = (int) Math.max(
                FEWEST,
                servers.stream()
                        .mapToLong(server -> server.length().requests() / SLICE_REQUESTS)
                        .max()
                        .orElseThrow());
        warmups = (int) Math.round(count
                * servers.stream()
                        .mapToDouble(server -> server.length().warmupShare())
                        .max()
                        .orElseThrow());
    }

    /** Throws {@link CancellationException} once {@code stop} holds. */
    static Rounds run(List<ServerReplay> servers, Settings settings, List<String> engines, BooleanSupplier stop)
            throws IOException {
        List<Integer> free = CpuTopology.HERE.choose(2);
        int cpu = settings.get(CoreMap.SERVER_CORES)
                .orElse(free.subList(free.size() - 1, free.size()))
                .get(0);
        List<Integer> background = settings.get(CoreMap.BACKGROUND_CORES)
                .orElseGet(() -> CpuTopology.HERE.after(List.of(cpu)).cpus());
        boolean pins = UdpOptions.from(settings).pin() && !background.isEmpty();
        try {
            if (pins) {
                pin(List.of(cpu), engines, background);
            }
            Rounds all = new Rounds(servers);
            ThreadMeter meter = ThreadMeter.ofThisThread();
            for (int round = 0; round < all.count; round++) {
                if (stop.getAsBoolean()) {
                    throw new CancellationException();
                }
                all.rounds.add(all.round(servers, round, meter));
            }
            return all;
        } finally {
            if (pins) {
                pin(Cpus.allowed(), engines, Cpus.allowed());
            }
        }
    }

    private static void pin(List<Integer> ofServer, List<String> engines, List<Integer> ofOthers) {
        Cpus.pinThisThread(ofServer);
        engines.forEach(engine -> Cpus.pinThreadsNamed(engine + ":", ofOthers));
        JIT_THREADS.forEach(name -> Cpus.pinThreadsNamed(name, ofOthers));
    }

    private Round round(List<ServerReplay> servers, int number, ThreadMeter meter) throws IOException {
        ServerReplay.Slice[] slices = new ServerReplay.Slice[servers.size()];
        long queued = Metrics.THREAD_RUN_QUEUE_NANOS.in(meter.read());
        long start = System.nanoTime();
        for (int turn = 0; turn < slices.length; turn++) {
            int server = (number + turn) % slices.length;
            slices[server] = servers.get(server).next(count, MAX_SLICE_NANOS);
        }
        long nanos = System.nanoTime() - start;
        return new Round(
                List.of(slices),
                (double) (Metrics.THREAD_RUN_QUEUE_NANOS.in(meter.read()) - queued) > DISTURBED_SHARE * (double) nanos);
    }

    /** Whether so many rounds were disturbed that they had to be kept. */
    boolean disturbed() {
        return 2 * warm().stream().filter(Round::disturbed).count() > warm().size();
    }

    /** One server's slices of the rounds that count. With very few requests, those of the warm-up are all that it has. */
    List<ServerReplay.Slice> slicesOf(int server) {
        List<ServerReplay.Slice> kept = warm().stream()
                .filter(round -> !round.disturbed() || disturbed())
                .map(round -> round.slices().get(server))
                .toList();
        return kept.stream().anyMatch(slice -> slice.bursts().count() > 0)
                ? kept
                : rounds.stream().map(round -> round.slices().get(server)).toList();
    }

    private List<Round> warm() {
        return rounds.subList(warmups, rounds.size());
    }
}
