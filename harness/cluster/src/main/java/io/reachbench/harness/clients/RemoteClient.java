package io.reachbench.harness.clients;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.driver.StartBarrier;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.experiment.LocalLoadSource;
import io.reachbench.harness.experiment.PauseWatch;
import io.reachbench.harness.remote.RemoteBuild;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.harness.remote.RemoteJson;
import io.reachbench.net.Clock;
import io.reachbench.process.DaemonThreads;
import io.reachbench.runtime.threads.HostCpuDemand;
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

/** The client's side: makes its part of one run, as {@link CoordinatorMessage}s say. If they end, it stops and closes its sessions. */
public final class RemoteClient implements StartBarrier {
    /** Finds the running cluster. */
    public interface Attacher {
        Deployment attach(RemoteConfig cluster, Settings settings, Dataset dataset, HostCpuDemand cpuDemand);
    }

    /** Threads hand in their latencies on the second, so they are collected this much after the counters. */
    private static final long LAG_NANOS = 50_000_000;

    private static final int SAMPLE_NUMBERS = 3 * 4096;

    private final PrintWriter out;
    private final CompletableFuture<CoordinatorMessage.Job> job = new CompletableFuture<>();
    private final CompletableFuture<CoordinatorMessage> connect = new CompletableFuture<>();
    private final CompletableFuture<Long> start = new CompletableFuture<>();
    private final CompletableFuture<CoordinatorMessage> close = new CompletableFuture<>();
    private final List<Long> samples = new ArrayList<>();
    private volatile boolean stopped;
    private Supplier<OutcomeTally> deposits = OutcomeTally::new;
    private @Nullable IntervalReading unsent;
    private @Nullable Progress latest;

    private RemoteClient(PrintWriter out) {
        this.out = out;
    }

    /** Returns whether its part was made. What went wrong has been reported. */
    public static boolean serve(InputStream in, PrintWriter out, Attacher attacher) {
        RemoteClient worker = new RemoteClient(out);
        worker.say(RemoteBuild.current());
        DaemonThreads.start("orders", () -> worker.listen(in));
        DaemonThreads.start("alive", () -> {
            while (!out.checkError()) {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                worker.say(new ClientMessage.Alive());
            }
        });
        try {
            worker.work(worker.job.join(), attacher);
            return true;
        } catch (BadInputException | RunFailedException e) {
            worker.say(new ClientMessage.Failed(String.valueOf(e.getMessage()), e instanceof BadInputException));
            return false;
        } catch (CancellationException conductorGone) {
            return false;
        }
    }

    private void work(CoordinatorMessage.Job order, Attacher attacher) {

        Settings settings = RemoteConfig.settingsOf(order.properties());
        Consumer<String> warn = sentence -> say(new ClientMessage.Warning(sentence));
        WorkloadSource workload = TraceWorkload.orCore(settings, warn);

        TallyCollector collector = order.withSamples() ? new TallyCollector(this::sample) : new TallyCollector();
        deposits = collector.reader();
        LoadSource.Outcome outcome;
        Duration paused;
        try (PauseWatch pauses = PauseWatch.start();
                Deployment deployment = attacher.attach(order.cluster(), settings, workload, order.cpuDemand())) {
            say(new ClientMessage.Prepared(deployment.facts()));
            connect.join();
            outcome = new LocalLoadSource(deployment, Clock.SYSTEM, workload, this)
                    .drive(
                            settings,
                            order.phase(),
                            RunPlan.from(settings, order.extent()),
                            new LoadSource.Watch(() -> stopped, this::progress, collector, this::read, warn));
            paused = pauses.within(collector.startMillis(), outcome.measured().periodNanos());
        }
        flushSamples();
        Measurement measured = outcome.measured();
        List<String> errors = new ArrayList<>(measured.errors());
        if (!paused.isZero()) {
            errors.add(PauseWatch.describe(paused));
        }
        say(new ClientMessage.Done(
                measured.periodNanos(), deposits.get().pack(), measured.warmupFailures(), errors, outcome.hitCurve()));
    }

    @Override
    public void awaitStart() {
        say(new ClientMessage.Connected());
        long at = start.join();
        for (long left; (left = at - Clock.SYSTEM.nanos()) > 0; ) {
            LockSupport.parkNanos(left);
        }
        say(new ClientMessage.Began(Clock.SYSTEM.nanos() - at));
    }

    @Override
    public void periodEnded() {
        sendReading();
        say(new ClientMessage.PeriodEnded());
    }

    @Override
    public void awaitClosing() {
        say(new ClientMessage.Idle());
        close.join();
    }

    private void read(IntervalReading reading) {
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
            Progress at = latest == null ? new Progress(0, 0, 0, false, new TallyCollector()) : latest;
            say(new ClientMessage.Second(
                    unsent, deposits.get().pack(), at.elapsedNanos(), at.operations(), at.fraction()));
            unsent = null;
        }
    }

    private void sample(LatencyKey series, long endedMillis, long micros) {
        samples.addAll(List.of((long) series.index(), endedMillis, micros));
        if (samples.size() >= SAMPLE_NUMBERS) {
            flushSamples();
        }
    }

    private void flushSamples() {
        if (!samples.isEmpty()) {
            say(new ClientMessage.Samples(samples));
            samples.clear();
        }
    }

    private void listen(InputStream in) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.US_ASCII))) {
            for (String line; (line = lines.readLine()) != null; ) {
                RemoteJson.read(line, CoordinatorMessage.class).ifPresent(this::obey);
            }
        } catch (IOException | RunFailedException e) {
            say(new ClientMessage.Failed("cannot read its orders: " + e.getMessage(), false));
        }
        stopped = true;
        Stream.of(job, connect, start).forEach(step -> step.cancel(false));
        close.complete(new CoordinatorMessage.Close());
    }

    private void obey(CoordinatorMessage order) {
        if (order instanceof CoordinatorMessage.Job given) {
            job.complete(given);
        } else if (order instanceof CoordinatorMessage.TellTime) {
            say(new ClientMessage.Time(Clock.SYSTEM.nanos()));
        } else if (order instanceof CoordinatorMessage.Connect) {
            connect.complete(order);
        } else if (order instanceof CoordinatorMessage.Start at) {
            start.complete(at.atNanos());
        } else if (order instanceof CoordinatorMessage.Stop) {
            stopped = true;
        } else {
            close.complete(order);
        }
    }

    private void say(Object message) {
        out.println(RemoteJson.line(message));
    }
}
