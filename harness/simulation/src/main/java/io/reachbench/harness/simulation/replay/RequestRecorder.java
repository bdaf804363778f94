package io.reachbench.harness.simulation.replay;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.client.workload.Transaction;
import io.reachbench.harness.simulation.DatagramQueue;
import io.reachbench.harness.simulation.DrawnOperations;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.harness.simulation.ServerTap;
import io.reachbench.harness.simulation.ServiceTimes;
import io.reachbench.harness.simulation.VirtualRack;
import io.reachbench.metrics.Metrics;
import io.reachbench.runtime.sim.ServerModel;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records one server's requests in virtual time. Only the operations that can reach it are issued, since a large rack
 * would otherwise take hundreds for each one recorded. They go in groups, each of which arrives as one burst.
 */
final class RequestRecorder implements ServerTap {
    private static final int MAX_GROUP = 4096;
    private static final long MAX_FILE_BYTES = 1L << 30;

    /** For each request that is wanted. They bound the time where the cache, or the other servers, get nearly all. */
    private static final int MAX_ISSUED = 16;

    private static final int MAX_DRAWN = 256;

    /** Bursts of every size, for a run at another load than the survey's. They take {@link #OTHER_SIZES_SHARE} of the requests. */
    private static final int[] OTHER_SIZES = IntStream.range(0, 10)
            .flatMap(power -> IntStream.generate(() -> 1 << power).limit(Math.max(1, 64 >> power)))
            .toArray();

    private static final double OTHER_SIZES_SHARE = 0.08;

    private final class Lane {
        final Operation operation = new Operation(operationEnded -> ended.add(this));
        final Transaction transaction;
        boolean hasRequest;
        final BooleanSupplier isWanted = () -> operation.kind() == Operation.Kind.SCAN
                || anywhere
                || serverOfKey.applyAsInt(operation.key()) == server;

        Lane(DrawnOperations source) {
            transaction = source.transactionFor(operation);
        }
    }

    private final RackModel steady;
    private final int server;
    private final boolean anywhere;
    private final ToIntFunction<Bytes> serverOfKey;
    private final DataOutputStream out;
    private final DatagramQueue burst = new DatagramQueue();
    private final List<Lane> ended = new ArrayList<>();
    private ServerModel.@Nullable Logic logic;
    private long seed;
    private long bursts;
    private long burstNanos;

    private RequestRecorder(RackModel steady, int server, DataOutputStream out) {
        this.steady = steady;
        this.server = server;
        this.out = out;
        anywhere = steady.topology().servesKeysAnywhere();
        serverOfKey = steady.topology().serverOfKey();
    }

    /** Records about so many requests, mostly in bursts of the survey's sizes. Throws {@link CancellationException} once {@code stop} holds. */
    static Recording record(
            RackModel steady, Survey survey, int server, ReplayLength length, Path file, BooleanSupplier stop)
            throws IOException {
        try (FileOutputStream bytes = new FileOutputStream(file.toFile());
                DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes, 1 << 16))) {
            RequestRecorder recorder = new RequestRecorder(steady, server, out);
            long requests =
                    recorder.issue(survey.bursts().isEmpty() ? List.of(1) : survey.bursts(), length.requests(), stop);
            recorder.endBurst();
            out.flush();
            // Otherwise the kernel would write it during the replay, and slow the engine's syncs.
            bytes.getFD().sync();
            return new Recording(
                    steady,
                    survey,
                    server,
                    file,
                    recorder.bursts,
                    new ReplayLength(requests, length.warmupShare()),
                    Objects.requireNonNull(recorder.logic),
                    recorder.seed);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    @Override
    public void started(ServerModel.Logic madeBy, long withSeed) {
        logic = madeBy;
        seed = withSeed;
    }

    @Override
    public void arrived(long nanos, long from, byte[] datagram, int length) {
        if (!burst.isEmpty() && (nanos != burstNanos || from != burst.address())) {
            endBurst();
        }
        burstNanos = nanos;
        burst.add(from, datagram, 0, length);
    }

    private void endBurst() {
        try {
            burst.moveTo(out);
            bursts++;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long issue(List<Integer> usualSizes, long wanted, BooleanSupplier stop) {
        // Without a limit on the links, what is sent together arrives together.
        try (VirtualRack rack = new VirtualRack(
                        new RackModel(steady.binding(), steady.binding().unpaced(steady.settings()), steady.loaded()),
                        ServiceTimes.assumed(steady.settings()),
                        index -> index == server ? this : ServerTap.NONE,
                        Double.POSITIVE_INFINITY,
                        stop);
                DrawnOperations source = new DrawnOperations(
                        steady.workload().runPhase(rack.clock(), steady.seed()), steady.seed(), MAX_DRAWN * wanted)) {
            List<Lane> lanes = Stream.generate(() -> new Lane(source))
                    .limit(steady.largestWindow(MAX_GROUP))
                    .toList();
            Session session = rack.connect(0, lanes.size());
            Role recorded = rack.roles().stream()
                    .filter(role -> role.kind().equals(Role.SERVER) && role.index() == server)
                    .findFirst()
                    .orElseThrow();
            long issued = 0;
            long requests = 0;
            long ofOtherSizes = 0;
            int usual = 0;
            int other = 0;
            while (requests < wanted && issued < MAX_ISSUED * wanted && out.size() < MAX_FILE_BYTES) {
                if (stop.getAsBoolean()) {
                    throw new CancellationException();
                }
                boolean isUsual = (double) ofOtherSizes >= OTHER_SIZES_SHARE * (double) requests;
                int size = isUsual
                        ? usualSizes.get(usual++ % usualSizes.size())
                        : OTHER_SIZES[other++ % OTHER_SIZES.length];
                ofOtherSizes += isUsual ? 0 : size;
                long operations = Math.max(1, Math.round(size * (double) (issued + 1) / (double) (requests + 1)));
                int made = issueGroup(source, lanes.subList(0, (int) Math.min(operations, lanes.size())), session);
                if (made == 0) {
                    break;
                }
                issued += made;
                requests = Metrics.REQUESTS.in(recorded.counters());
            }
            return requests;
        }
    }

    /**
     * Makes one request on each lane, and returns how many once all have ended. An operation's second request waits for
     * the next group, where it is among other operations' first ones as it would be in a run.
     */
    private int issueGroup(DrawnOperations source, List<Lane> lanes, Session session) {
        int made = 0;
        for (Lane lane : lanes) {
            if (lane.hasRequest || source.next(lane.transaction, lane.isWanted)) {
                session.submit(lane.operation);
                made++;
            }
        }
        while (ended.size() < made) {
            session.poll(Long.MAX_VALUE / 2);
        }
        ended.forEach(lane -> lane.hasRequest = lane.transaction.advance(lane.operation.status()) != Transaction.DONE);
        ended.clear();
        return made;
    }
}
