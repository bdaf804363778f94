package io.reachbench.harness.fleet;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Deployment;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.Cue;
import io.reachbench.client.driver.Plan;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.measure.Ledger;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.Reading;
import io.reachbench.client.measure.Series;
import io.reachbench.client.measure.Tally;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.Source;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.experiment.OwnThreads;
import io.reachbench.harness.experiment.PauseWatch;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.remote.Briefing;
import io.reachbench.harness.remote.Build;
import io.reachbench.harness.remote.Daemons;
import io.reachbench.harness.remote.Json;
import io.reachbench.net.Clock;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The client's side: makes its part of one run, as {@link Order}s say. If they end, it stops and closes its sessions. */
public final class Worker implements Cue {
    /** Finds the running cluster. */
    public interface Attacher {
        Binding attach(Briefing cluster);
    }

    /** Threads hand in their latencies on the second, so they are collected this much after the counters. */
    private static final long LAG_NANOS = 50_000_000;

    private static final int SAMPLE_NUMBERS = 3 * 4096;

    private final PrintWriter out;
    private final CompletableFuture<Order.Job> job = new CompletableFuture<>();
    private final CompletableFuture<Order> connect = new CompletableFuture<>();
    private final CompletableFuture<Long> start = new CompletableFuture<>();
    private final CompletableFuture<Order> close = new CompletableFuture<>();
    private final List<Long> samples = new ArrayList<>();
    private volatile boolean stopped;
    private Supplier<Tally> deposits = Tally::new;
    private @Nullable Reading unsent;
    private @Nullable Progress latest;

    private Worker(PrintWriter out) {
        this.out = out;
    }

    /** Returns whether its part was made. What went wrong has been reported. */
    public static boolean serve(InputStream in, PrintWriter out, Attacher attacher) {
        Worker worker = new Worker(out);
        worker.say(Build.current());
        Daemons.start("orders", () -> worker.listen(in));
        Daemons.start("alive", () -> {
            while (!out.checkError()) {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                worker.say(new Report.Alive());
            }
        });
        try {
            worker.work(worker.job.join(), attacher);
            return true;
        } catch (BadInputException | RunFailedException e) {
            worker.say(new Report.Failed(String.valueOf(e.getMessage()), e instanceof BadInputException));
            return false;
        } catch (CancellationException conductorGone) {
            return false;
        }
    }

    private void work(Order.Job order, Attacher attacher) {
        Binding binding = attacher.attach(order.cluster());
        Settings settings = Briefing.settingsOf(order.properties());
        Consumer<String> warn = sentence -> say(new Report.Warning(sentence));
        Source workload = TraceWorkload.orCore(settings, warn);
        Trial trial = new Trial(binding, settings, order.phase(), order.extent(), Deployment::preferredWindow, false);
        Ledger ledger = order.withSamples() ? new Ledger(this::sample) : new Ledger();
        deposits = ledger.reader();
        LoadSource.Outcome outcome;
        Duration paused;
        try (PauseWatch pauses = PauseWatch.start();
                Deployment deployment = binding.deploy(settings, workload, warn)) {
            say(new Report.Prepared(deployment.facts()));
            connect.join();
            outcome = new OwnThreads(deployment, workload, this)
                    .drive(
                            trial,
                            Plan.from(settings, trial.extent()),
                            new LoadSource.Watch(() -> stopped, this::progress, ledger, this::read, warn));
            paused = pauses.within(ledger.startMillis(), outcome.measured().periodNanos());
        }
        flushSamples();
        Measurement measured = outcome.measured();
        List<String> errors = new ArrayList<>(measured.errors());
        if (!paused.isZero()) {
            errors.add(PauseWatch.describe(paused));
        }
        say(new Report.Done(
                measured.periodNanos(), deposits.get().pack(), measured.warmupFailures(), errors, outcome.hitCurve()));
    }

    @Override
    public void awaitStart() {
        say(new Report.Connected());
        long at = start.join();
        for (long left; (left = at - Clock.SYSTEM.nanos()) > 0; ) {
            LockSupport.parkNanos(left);
        }
        say(new Report.Began(Clock.SYSTEM.nanos() - at));
    }

    @Override
    public void periodEnded() {
        sendReading();
        say(new Report.PeriodEnded());
    }

    @Override
    public void awaitClosing() {
        say(new Report.Idle());
        close.join();
    }

    private void read(Reading reading) {
        sendReading();
        unsent = reading;
    }

    private void progress(Progress progress) {
        latest = progress;
        if (unsent != null && progress.elapsedNanos() >= unsent.elapsedNanos() + LAG_NANOS) {
            sendReading();
        }
    }

    private void sendReading() {
        if (unsent != null) {
            Progress at = latest == null ? new Progress(0, 0, 0, false, new Ledger()) : latest;
            say(new Report.Second(unsent, deposits.get().pack(), at.elapsedNanos(), at.operations(), at.fraction()));
            unsent = null;
        }
    }

    private void sample(Series series, long endedMillis, long micros) {
        samples.addAll(List.of((long) series.index(), endedMillis, micros));
        if (samples.size() >= SAMPLE_NUMBERS) {
            flushSamples();
        }
    }

    private void flushSamples() {
        if (!samples.isEmpty()) {
            say(new Report.Samples(samples));
            samples.clear();
        }
    }

    private void listen(InputStream in) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.US_ASCII))) {
            for (String line; (line = lines.readLine()) != null; ) {
                Json.read(line, Order.class).ifPresent(this::obey);
            }
        } catch (IOException | RunFailedException e) {
            say(new Report.Failed("cannot read its orders: " + e.getMessage(), false));
        }
        stopped = true;
        Stream.of(job, connect, start).forEach(step -> step.cancel(false));
        close.complete(new Order.Close());
    }

    private void obey(Order order) {
        if (order instanceof Order.Job given) {
            job.complete(given);
        } else if (order instanceof Order.TellTime) {
            say(new Report.Time(Clock.SYSTEM.nanos()));
        } else if (order instanceof Order.Connect) {
            connect.complete(order);
        } else if (order instanceof Order.Start at) {
            start.complete(at.atNanos());
        } else if (order instanceof Order.Stop) {
            stopped = true;
        } else {
            close.complete(order);
        }
    }

    private void say(Object message) {
        out.println(Json.line(message));
    }
}
