package io.reachbench.harness.simulation.replay;

import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.harness.simulation.DatagramQueue;
import io.reachbench.harness.simulation.ServerWork;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.harness.simulation.TimesBySize;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.server.ServerSettings;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** The production server of one binding on its real engine, which is given a {@link Recording} a slice at a time. */
final class ServerReplay implements AutoCloseable {
    /** The times of one slice, and how much the engine's counters grew in it. */
    record Slice(TimesBySize bursts, TimesBySize syncs, Map<String, Long> engine) {}

    /** They say what the engine did. Its other counters are levels, or follow from the requests. */
    private static final List<Metric> REPORTED = List.of(
            Metrics.ENGINE_PUTS,
            Metrics.ENGINE_GETS,
            Metrics.ENGINE_SCANS,
            Metrics.ENGINE_SYNCS,
            Metrics.ENGINE_WAL_NANOS,
            Metrics.ENGINE_FLUSHES,
            Metrics.ENGINE_FLUSH_NANOS,
            Metrics.ENGINE_COMPACTIONS,
            Metrics.ENGINE_COMPACTION_NANOS,
            Metrics.ENGINE_STALLS,
            Metrics.ENGINE_STALL_NANOS);

    private final Recording recording;
    private final DataInputStream in;
    private final SyncMeter engine;
    private final Feed feed;
    private final Counters counters = new Counters();
    private final Node server;
    private final ServerWork work;
    private final DatagramQueue burst = new DatagramQueue();
    private long burstsRead;
    private long uncountedNanos;

    /** The caller closes {@code opened} after this. */
    ServerReplay(Recording recording, Engine opened) throws IOException {
        Settings settings = recording.steady().settings();
        this.recording = recording;
        engine = new SyncMeter(opened, settings.get(ServerSettings.WAL_SYNCERS));
        in = new DataInputStream(new BufferedInputStream(Files.newInputStream(recording.file()), 1 << 16));
        feed = settings.get(SimulationSettings.PACKET).isPresent()
                ? new CallFeed()
                : new SocketFeed(UdpOptions.from(settings));
        server = recording
                .logic()
                .create(
                        new Environment(
                                feed.transport(), Clock.SYSTEM, new SplittableRandom(recording.seed()), counters),
                        engine);
        work = new ServerWork(counters);
        feed.connect(server);
    }

    ReplayLength length() {
        return recording.length();
    }

    /** Serves one of {@code slices} equal parts of the recording, or less if that takes over {@code maxNanos}. */
    Slice next(int slices, long maxNanos) throws IOException {
        Map<String, Long> before = engine.counters();
        TimesBySize bursts = new TimesBySize();
        long until = work.total() + Math.max(1, recording.length().requests() / slices);
        long start = System.nanoTime();
        while (work.total() < until && System.nanoTime() - start < maxNanos && hasDatagrams()) {
            long done = work.total();
            long waited = engine.waitedNanos();
            long nanos = feed.serve(burst);
            uncountedNanos += nanos - (engine.waitedNanos() - waited);
            // Fragments count towards the request that they complete.
            if (work.total() > done) {
                bursts.add((int) (work.total() - done), uncountedNanos);
                uncountedNanos = 0;
            }
        }
        TimesBySize syncs = engine.takeSyncs();
        requireServed();
        Map<String, Long> after = engine.counters();
        return new Slice(
                bursts,
                syncs,
                REPORTED.stream()
                        .filter(metric -> metric.isIn(after))
                        .collect(Collectors.toMap(Metric::name, metric -> metric.in(after) - metric.in(before))));
    }

    private boolean hasDatagrams() throws IOException {
        for (; burst.isEmpty() && burstsRead < recording.bursts(); burstsRead++) {
            burst.readFrom(in);
        }
        return !burst.isEmpty();
    }

    /** A refusal is far cheaper than a write. */
    private void requireServed() {
        long failed = Metrics.FAILED_REQUESTS.in(counters.read());
        if (failed > 0) {
            throw new RunFailedException("the engine failed " + failed
                    + " replayed requests, so their times would be wrong. Is its disk or memory full?");
        }
    }

    @Override
    public void close() throws IOException {
        try (in;
                feed) {
            server.close();
        }
    }
}
