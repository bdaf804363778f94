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
import io.reachbench.harness.series.SeriesRecorder;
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

/** Makes one client's part of a run, as {@link CoordinatorMessage}s say. If they end, it closes its sessions. */
public final class RemoteClient implements StartBarrier {
    /** Finds the running cluster. */
    public interface Attacher {
        Deployment attach(RemoteConfig cluster, Settings settings, Dataset dataset, HostCpuDemand cpuDemand);
    }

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
    private Progress latest = new Progress(0, 0, 0, false, new TallyCollector());

    private RemoteClient(PrintWriter out) {
        this.out = out;
    }

    /** Returns whether its part was made. What went wrong has been reported. */
    public static boolean serve(InputStream in, PrintWriter out, Attacher attacher) {
        RemoteClient client = new RemoteClient(out);
        client.send(RemoteBuild.current());
        DaemonThreads.start("coordinator-messages", () -> client.listen(in));
        DaemonThreads.start("alive", () -> {
            while (!out.checkError()) {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                client.send(new ClientMessage.Alive());
            }
        });
        try {
            client.work(client.job.join(), attacher);
            return true;
        } catch (BadInputException | RunFailedException e) {
            client.send(new ClientMessage.Failed(String.valueOf(e.getMessage()), e instanceof BadInputException));
            return false;
        } catch (CancellationException coordinatorGone) {
            return false;
        }
    }

    private void work(CoordinatorMessage.Job message, Attacher attacher) {
        Settings settings = RemoteConfig.settingsOf(message.properties());
        Consumer<String> warn = sentence -> send(new ClientMessage.Warning(sentence));
        WorkloadSource workload = TraceWorkload.orCore(settings, warn);

        TallyCollector collector = message.withSamples() ? new TallyCollector(this::sample) : new TallyCollector();
        deposits = collector.reader();
        LoadSource.Outcome outcome;
        Duration paused;
        try (PauseWatch pauses = PauseWatch.start();
                Deployment deployment = attacher.attach(message.cluster(), settings, workload, message.cpuDemand())) {
            send(new ClientMessage.Prepared(deployment.facts()));
            connect.join();
            outcome = new LocalLoadSource(deployment, Clock.SYSTEM, workload, this)
                    .drive(
                            settings,
                            message.phase(),
                            RunPlan.from(settings, message.extent()),
                            new LoadSource.Watch(() -> stopped, this::progress, collector, this::read, warn));
            paused = pauses.within(collector.startMillis(), outcome.measured().periodNanos());
        }
        flushSamples();
        Measurement measured = outcome.measured();
        List<String> errors = new ArrayList<>(measured.errors());
        if (!paused.isZero()) {
            errors.add(PauseWatch.describe(paused));
        }
        send(new ClientMessage.Done(
                measured.periodNanos(), deposits.get().pack(), measured.warmupFailures(), errors, outcome.hitCurve()));
    }

    @Override
    public void awaitStart() {
        send(new ClientMessage.Reached(ClientState.Stage.CONNECTED));
        long at = start.join();
        for (long left; (left = at - Clock.SYSTEM.nanos()) > 0; ) {
            LockSupport.parkNanos(left);
        }
        send(new ClientMessage.Began(Clock.SYSTEM.nanos() - at));
    }

    @Override
    public void periodEnded() {
        sendReading();
        send(new ClientMessage.Reached(ClientState.Stage.PERIOD_ENDED));
    }

    @Override
    public void awaitClosing() {
        send(new ClientMessage.Reached(ClientState.Stage.IDLE));
        close.join();
    }

    private void read(IntervalReading reading) {
        sendReading();
        unsent = reading;
    }

    private void progress(Progress progress) {
        latest = progress;
        if (unsent != null && progress.elapsedNanos() >= unsent.elapsedNanos() + SeriesRecorder.LAG_NANOS) {
            sendReading();
        }
    }

    private void sendReading() {
        if (unsent != null) {
            send(new ClientMessage.Second(
                    unsent, deposits.get().pack(), latest.elapsedNanos(), latest.operations(), latest.fraction()));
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
            send(new ClientMessage.Samples(samples));
            samples.clear();
        }
    }

    private void listen(InputStream in) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.US_ASCII))) {
            for (String line; (line = lines.readLine()) != null; ) {
                RemoteJson.read(line, CoordinatorMessage.class).ifPresent(this::handle);
            }
        } catch (IOException | RunFailedException e) {
            send(new ClientMessage.Failed("cannot read the coordinator's messages: " + e.getMessage(), false));
        }
        stopped = true;
        Stream.of(job, connect, start).forEach(step -> step.cancel(false));
        close.complete(new CoordinatorMessage.Close());
    }

    private void handle(CoordinatorMessage message) {
        if (message instanceof CoordinatorMessage.Job given) {
            job.complete(given);
        } else if (message instanceof CoordinatorMessage.TellTime) {
            send(new ClientMessage.Time(Clock.SYSTEM.nanos()));
        } else if (message instanceof CoordinatorMessage.Connect) {
            connect.complete(message);
        } else if (message instanceof CoordinatorMessage.Start at) {
            start.complete(at.atNanos());
        } else if (message instanceof CoordinatorMessage.Stop) {
            stopped = true;
        } else {
            close.complete(message);
        }
    }

    private void send(Object message) {
        out.println(RemoteJson.line(message));
    }
}
