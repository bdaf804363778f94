package io.reachbench.harness.clients;

import io.reachbench.api.Role;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.CounterSample.Part;
import io.reachbench.net.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts connected clients together and follows their run. It reads the roles' counters when the clients read theirs, and
 * publishes each second once every client has reported it, so that its watchers see what one process would show them.
 */
final class ClientCoordinator {
    private static final long SECOND = 1_000_000_000;
    private static final long END = Long.MAX_VALUE;

    /** Leaves time for the start message to be lost once and sent again by TCP. */
    private static final long START_DELAY_NANOS = 300_000_000;

    private static final long MAX_STAGGER_NANOS = 10_000_000;
    private static final long NOTABLY_LATE_NANOS = 50_000_000;

    /** The roles' counters at a time in the period, or at its {@link #END}, and when the clients' own are due by our clock. */
    private record RoleSample(long elapsedNanos, long dueNanos, List<Part> roles) {}

    private final ClientRegistry registry;
    private final List<Role> roles;
    private final RunPlan plan;
    private final LoadSource.Watch watch;
    private final Queue<RoleSample> samples = new ArrayDeque<>();
    private @Nullable IntervalReading first;
    private @Nullable IntervalReading last;
    private boolean interrupted;
    private boolean stopped;

    ClientCoordinator(ClientRegistry registry, List<Role> roles, RunPlan plan, LoadSource.Watch watch) {
        this.registry = registry;
        this.roles = roles;
        this.plan = plan;
        this.watch = watch;
    }

    Measurement coordinate() {
        long warmup = plan.extent().warmup().toNanos();
        if (warmup == 0) {
            sampleRoles(0);
        }
        long start = startAll() + warmup;
        watch.collector().open(start, System.currentTimeMillis() + (start - Clock.SYSTEM.nanos()) / 1_000_000);
        follow(start, warmup == 0 ? SECOND : 0);
        while (!samples.isEmpty()) {
            registry.listen(SECOND);
            publishReported();
        }
        registry.await(ClientState.Stage.IDLE, plan.drain());
        registry.sendToAll(new CoordinatorMessage.Close());
        registry.await(ClientState.Stage.DONE, ClientRegistry.CLOSE_LIMIT);
        return measurement();
    }

    /** With a target, the clients take turns, as threads do. Returns when the first of them starts. */
    private long startAll() {
        List<ClientState> clients = registry.clients();
        long slowest = clients.stream()
                .mapToLong(client -> client.roundTripNanos)
                .max()
                .orElseThrow();
        long origin = Clock.SYSTEM.nanos() + START_DELAY_NANOS + 2 * slowest;
        long stagger = plan.target() == 0
                ? 0
                : (long) Math.min(SECOND / plan.target(), (double) MAX_STAGGER_NANOS / clients.size());
        clients.forEach(client -> client.connection.send(
                new CoordinatorMessage.Start(origin + client.clockOffsetNanos + client.index * stagger)));
        return origin;
    }

    /** Returns when the measured period is over. */
    private void follow(long start, long firstSample) {
        long length = plan.extent().time().isZero() ? END : plan.extent().time().toNanos();
        long nextSample = firstSample;
        for (long elapsed;
                (elapsed = Clock.SYSTEM.nanos() - start) < length
                        && !registry.allReached(ClientState.Stage.PERIOD_ENDED); ) {
            if (elapsed >= nextSample) {
                sampleRoles(nextSample);
                nextSample = (elapsed / SECOND + 1) * SECOND;
            } else if (elapsed < 0) {
                watch.progress().accept(new Progress(elapsed, 0, 0, false, watch.collector()));
            }
            interrupted |= watch.stopRequested().getAsBoolean();
            if (!stopped && (interrupted || registry.anyLost())) {
                stopped = true;
                registry.sendToAll(new CoordinatorMessage.Stop());
            }
            registry.listen(Math.min(nextSample, length) - (Clock.SYSTEM.nanos() - start));
            publishReported();
        }
        if (nextSample == 0) {
            sampleRoles(0);
        }
        sampleRoles(END);
    }

    private void sampleRoles(long elapsedNanos) {
        samples.add(new RoleSample(
                elapsedNanos,
                Clock.SYSTEM.nanos(),
                CounterSample.take(roles, List.of()).roles()));
    }

    private void publishReported() {
        RoleSample oldest = samples.peek();
        if (oldest != null) {
            registry.expect(oldest.dueNanos(), client -> client.hasReported(oldest.elapsedNanos()));
        }
        while (!samples.isEmpty()
                && registry.clients().stream()
                        .allMatch(client -> client.hasReported(samples.element().elapsedNanos()))) {
            RoleSample sample = samples.remove();
            registry.clients().forEach(client -> client.advanceTo(sample.elapsedNanos(), watch.collector()));
            List<ClientMessage.Second> seconds = registry.clients().stream()
                    .flatMap(client -> Stream.ofNullable(client.latest))
                    .toList();
            IntervalReading reading = merge(
                    sample.roles(),
                    seconds.stream().map(ClientMessage.Second::reading).toList());
            first = first == null ? reading : first;
            last = reading;
            watch.readings().accept(reading);
            if (sample.elapsedNanos() != END) {
                watch.progress().accept(progressOf(seconds));
            }
        }
    }

    private Progress progressOf(List<ClientMessage.Second> seconds) {
        // Negative in the warm-up.
        long elapsed = seconds.isEmpty() ? 0 : Long.MIN_VALUE;
        long operations = 0;
        double fraction = 0;
        for (ClientMessage.Second second : seconds) {
            elapsed = Math.max(elapsed, second.elapsedNanos());
            operations += second.operations();
            fraction += second.fraction();
        }
        return new Progress(elapsed, operations, fraction / Math.max(1, seconds.size()), false, watch.collector());
    }

    /** The sessions are numbered through, and each client's process follows the roles. */
    private static IntervalReading merge(List<Part> ofRoles, List<IntervalReading> readings) {
        List<Part> parts = new ArrayList<>(ofRoles);
        List<Part> sessions = new ArrayList<>();
        for (int i = 0; i < readings.size(); i++) {
            CounterSample counters = readings.get(i).counters();
            for (Part own : counters.roles()) {
                parts.add(new Part(own.kind(), i, own.counters()));
            }
            counters.sessions()
                    .forEach(session -> sessions.add(new Part(session.kind(), sessions.size(), session.counters())));
        }
        return new IntervalReading(
                readings.stream().mapToLong(IntervalReading::elapsedNanos).max().orElse(0),
                readings.stream().mapToLong(IntervalReading::answered).sum(),
                new CounterSample(parts, sessions));
    }

    private Measurement measurement() {
        IntervalReading from = Objects.requireNonNull(first);
        IntervalReading to = Objects.requireNonNull(last);
        long period = 0;
        long warmupFailures = 0;
        List<String> errors = new ArrayList<>();
        for (ClientState client : registry.clients()) {
            ClientMessage.Done done = client.done;
            if (done != null) {
                watch.collector().deposit(done.rest().unpack());
                period = Math.max(period, done.periodNanos());
                warmupFailures += done.warmupFailures();
                done.errors().forEach(error -> errors.add(client + ": " + error));
            } else if (client.latest != null) {
                period = Math.max(period, client.latest.reading().elapsedNanos());
            }
            if (client.lateNanos > NOTABLY_LATE_NANOS) {
                watch.warnings()
                        .accept("The " + client + " started " + client.lateNanos / 1_000_000 + " ms after the others.");
            }
        }
        errors.addAll(losses());
        OutcomeTally tally = watch.collector().total();
        watch.progress()
                .accept(new Progress(period, tally.operations().count(status -> true), 1, true, watch.collector()));
        return new Measurement(
                period, tally, to.counters().minus(from.counters()), warmupFailures, interrupted, errors);
    }

    /** A sentence for each client that did not last to the end. */
    List<String> losses() {
        return registry.clients().stream()
                .flatMap(client -> Stream.ofNullable(client.failure)
                        .map(failure -> client + " was lost, so the result is incomplete: " + failure.cause()))
                .toList();
    }
}
