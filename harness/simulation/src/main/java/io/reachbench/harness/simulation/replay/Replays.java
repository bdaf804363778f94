package io.reachbench.harness.simulation.replay;

import io.reachbench.api.EngineProvider;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.files.Directories;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.harness.simulation.ServiceTimes;
import io.reachbench.harness.simulation.TimesBySize;
import io.reachbench.metrics.Metrics;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Turns recordings into service times, on new engines each time. */
final class Replays {
    /**
     * An engine whose own threads work for this part of its server's time may be held back by them. In turns with
     * another they would go on during that one's turn, and so its stalls would not show.
     */
    private static final double BUSY_BACKGROUND = 0.7;

    private final ReplayData data;
    private final Path folder;
    private final Consumer<String> steps;
    private final BooleanSupplier stop;

    Replays(ReplayData data, Path folder, Consumer<String> steps, BooleanSupplier stop) {
        this.data = data;
        this.folder = folder;
        this.steps = steps;
        this.stop = stop;
    }

    /** Returns a profile for each, in order. */
    List<ServerProfile> measure(List<Recording> recordings) throws IOException {
        List<ServerProfile> profiles = new ArrayList<>(inTurns(recordings));
        for (int i = 0; recordings.size() > 1 && i < recordings.size(); i++) {
            SimulationRecord.Replay replay =
                    Objects.requireNonNull(profiles.get(i).replay());
            long background = Metrics.ENGINE_FLUSH_NANOS.in(replay.engine())
                    + Metrics.ENGINE_COMPACTION_NANOS.in(replay.engine());
            if ((double) background / 1e9 >= BUSY_BACKGROUND * Math.max(replay.seconds(), replay.syncSeconds())) {
                steps.accept("compaction may hold a server back, so that one is measured again by itself");
                profiles.set(i, inTurns(recordings.subList(i, i + 1)).get(0));
            }
        }
        return profiles;
    }

    private List<ServerProfile> inTurns(List<Recording> recordings) throws IOException {
        Deque<Closeable> open = new ArrayDeque<>();
        open.push(() -> Directories.deleteTree(folder));
        try {
            List<ServerReplay> servers = new ArrayList<>();
            List<Long> records = new ArrayList<>();
            for (Recording recording : recordings) {
                Settings settings = recording.steady().settings();
                // A factory each, so that no two share a block cache. A real rack's servers are sized by their number
                // too.
                EngineProvider.Factory factory =
                        Engines.named(settings).configure(settings, settings.get(ServerSettings.SERVERS));
                open.push(factory::close);
                ReplayData.Opened opened = data.open(
                        recording.steady(),
                        recording.server(),
                        factory,
                        folder.resolve(Integer.toString(servers.size())));
                open.push(opened.engine()::close);
                ServerReplay server = new ServerReplay(recording, opened.engine());
                open.push(server::close);
                servers.add(server);
                records.add(opened.records());
            }
            steps.accept("replaying the requests to real servers");
            // The simulations' garbage holds native memory too, and collecting it later would pass for a stall.
            System.gc();
            List<String> engines = recordings.stream()
                    .map(recording ->
                            Engines.named(recording.steady().settings()).name())
                    .distinct()
                    .toList();
            Rounds rounds = Rounds.run(servers, recordings.get(0).steady().settings(), engines, stop);
            return IntStream.range(0, recordings.size())
                    .mapToObj(i -> profile(
                            recordings.get(i),
                            records.get(i),
                            rounds.slicesOf(i),
                            rounds.disturbed(),
                            recordings.size() == 1))
                    .toList();
        } finally {
            closeAll(open);
        }
    }

    private static ServerProfile profile(
            Recording recording, long records, List<ServerReplay.Slice> slices, boolean disturbed, boolean alone) {
        TimesBySize bursts = new TimesBySize();
        TimesBySize syncs = new TimesBySize();
        Map<String, Long> engine = new TreeMap<>();
        for (ServerReplay.Slice slice : slices) {
            bursts.addAll(slice.bursts());
            syncs.addAll(slice.syncs());
            slice.engine().forEach((name, growth) -> engine.merge(name, growth, Long::sum));
        }
        if (bursts.count() == 0) {
            throw new RunFailedException(
                    "no request of " + recording.steady().binding().name() + " reached server " + recording.server()
                            + ", so there is nothing to measure. Set sim.cost");
        }
        SimulationRecord.Replay replay = new SimulationRecord.Replay(
                recording.server(),
                records,
                bursts.totalSize(),
                (double) bursts.totalNanos() / 1e9,
                syncs.count(),
                (double) syncs.totalNanos() / 1e9,
                slices.size(),
                disturbed,
                alone,
                engine);
        return new ServerProfile(
                recording.survey(),
                ServiceTimes.measured(bursts, syncs, recording.steady().settings()),
                replay);
    }

    /** All of them, even if one fails. */
    private static void closeAll(Deque<Closeable> open) throws IOException {
        if (!open.isEmpty()) {
            try {
                open.pop().close();
            } finally {
                closeAll(open);
            }
        }
    }
}
