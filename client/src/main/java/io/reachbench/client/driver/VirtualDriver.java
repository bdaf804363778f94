package io.reachbench.client.driver;

import io.reachbench.api.Operation;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.workload.Workload;
import io.reachbench.metrics.CounterSample;
import io.reachbench.net.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one workload in virtual time, on the calling thread. One client issues all the operations, since its own work
 * takes no time there. Its session runs the simulation whenever it is polled, and all that {@link Driver} does from
 * another thread is done by events.
 */
public final class VirtualDriver {
    private static final long SUPERVISION_NANOS = 1_000_000;

    /**
     * A closed loop of this many windows ends its period with the last operation issued, and not the last answered. A
     * large rack has thousands outstanding, and most of its servers would idle while the busiest works those off.
     */
    public static final int STEADY_WINDOWS = 10;

    private final Simulation simulation;
    private final RunPlan plan;
    private final TallyCollector collector;
    private final BooleanSupplier stopRequested;
    private final Consumer<Progress> watcher;
    private final Consumer<IntervalReading> readings;

    /** Takes what a {@link Driver} does. The plan has one thread. */
    public VirtualDriver(
            Simulation simulation,
            RunPlan plan,
            TallyCollector collector,
            BooleanSupplier stopRequested,
            Consumer<Progress> watcher,
            Consumer<IntervalReading> readings) {
        this.simulation = simulation;
        this.plan = plan;
        this.collector = collector;
        this.stopRequested = stopRequested;
        this.watcher = watcher;
        this.readings = readings;
    }

    /** The warm-up begins at once. Whatever a role throws ends the run, and is thrown from here. */
    public Measurement run(Session session, List<Role> roles, Workload workload) {
        return new Run(session, roles, workload).measure();
    }

    /** It stands between the loop and the session, to see when the last operation has been issued. */
    private final class Run implements Session {
        private final Session session;
        private final List<Role> roles;
        private final OperationLoop loop;
        private final RunPeriod period = new RunPeriod(simulation.nanos(), plan);
        private final List<String> errors = new ArrayList<>();
        private @Nullable IntervalReading first;
        private @Nullable IntervalReading last;
        private boolean endsWithLastIssue;
        private boolean interrupted;
        private long answeredSeen;
        private long answeredAt = simulation.nanos();

        Run(Session session, List<Role> roles, Workload workload) {
            this.session = session;
            this.roles = roles;
            long seed = new SplittableRandom(plan.seed() + ((long) plan.client() << 32)).nextLong();
            loop = new OperationLoop(this, workload, seed, plan, 0, simulation, collector);
            loop.useVirtualTime();
            endsWithLastIssue = plan.target() == 0 && !loop.hasRecordedTimes();
        }

        Measurement measure() {
            collector.open(period.start(), System.currentTimeMillis());
            if (plan.extent().warmup().isZero()) {
                endInterval();
            } else {
                simulation.after(period.start() - period.origin(), this::endInterval);
            }
            if (period.deadline() != RunPeriod.NEVER) {
                simulation.after(period.deadline() - period.origin(), this::endPeriod);
            }
            supervise();
            try {
                loop.run(period);
            } finally {
                loop.finish();
            }
            simulation.runUntil(
                    () -> last != null, Math.max(0, period.start() + plan.shortestNanos() - simulation.nanos()));
            IntervalReading end = endPeriod();
            OutcomeTally tally = collector.total();
            long warmupFailures = loop.failed() - tally.operations().count(status -> !status.answered());
            CounterSample growth =
                    end.counters().minus(Objects.requireNonNullElse(first, end).counters());
            Measurement measured = new Measurement(
                    end.elapsedNanos(), tally, growth, warmupFailures, interrupted, List.copyOf(errors));
            watcher.accept(new Progress(end.elapsedNanos(), measured.operations(), 1, true, collector));
            return measured;
        }

        @Override
        public void submit(Operation operation) {
            session.submit(operation);
        }

        @Override
        public void poll(long maxWaitNanos) {
            if (endsWithLastIssue && loop.hasIssuedAll()) {
                endsWithLastIssue = false;
                if (answeredInPeriod() >= (long) STEADY_WINDOWS * plan.window()) {
                    cutShort(period.drainNanos());
                }
            }
            session.poll(maxWaitNanos);
        }

        @Override
        public void close() {}

        private void endInterval() {
            if (last != null || simulation.nanos() >= period.deadline()) {
                return;
            }
            loop.depositIfDue(simulation.nanos());
            IntervalReading reading = read();
            first = first == null ? reading : first;
            readings.accept(reading);
            simulation.after(collector.intervalNanos() / 2, this::showProgress);
            simulation.after(collector.intervalNanos(), this::endInterval);
        }

        private IntervalReading endPeriod() {
            if (last == null) {
                last = read();
                readings.accept(last);
            }
            return last;
        }

        private void cutShort(long maxDrainNanos) {
            period.cutShort(simulation.nanos(), maxDrainNanos);
            endPeriod();
        }

        private void supervise() {
            if (loop.answered() != answeredSeen || loop.begun() == loop.answered() + loop.failed()) {
                answeredSeen = loop.answered();
                answeredAt = simulation.nanos();
            }
            if (stopRequested.getAsBoolean()) {
                interrupted = true;
                cutShort(SUPERVISION_NANOS);
            } else if (last == null
                    && !plan.giveUp().isZero()
                    && simulation.nanos() - answeredAt >= plan.giveUp().toNanos()) {
                errors.add(Driver.gaveUp(plan));
                cutShort(0);
            } else {
                simulation.after(SUPERVISION_NANOS, this::supervise);
            }
        }

        private void showProgress() {
            if (last == null) {
                watcher.accept(
                        Progress.of(plan.extent(), simulation.nanos() - period.start(), answeredInPeriod(), collector));
            }
        }

        private long answeredInPeriod() {
            return first == null ? 0 : loop.answered() - first.answered();
        }

        private IntervalReading read() {
            return new IntervalReading(
                    Math.max(0, simulation.nanos() - period.start()),
                    loop.answered(),
                    CounterSample.take(roles, List.of(session)));
        }
    }
}
