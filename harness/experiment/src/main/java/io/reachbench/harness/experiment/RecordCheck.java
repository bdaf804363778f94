package io.reachbench.harness.experiment;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Setting;
import io.reachbench.api.Status;
import io.reachbench.client.trace.TraceSample;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.workload.RecordSample;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.runtime.StoringBinding;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.server.datadir.LastLoad;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Refuses a run that would read records which one of our stores does not hold. The store itself is asked for a few, so
 * it does not matter how they got there: by a load in parts, through a cluster, or from a snapshot.
 */
final class RecordCheck {
    private static final int SAMPLE_SIZE = 64;

    /** A store that fails or is slower than this is left to the run, which reports that better. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    private static final Duration POLL = Duration.ofMillis(10);

    private final Trial trial;
    private final WorkloadSource workload;
    private final RunObserver observer;

    /** Empty if the data is a cluster's, or is not kept. */
    private final Optional<Path> datadir;

    /** None for another program's store, which would count or print reads that the user did not ask for. */
    private final List<byte[]> keys;

    private boolean outstanding;

    RecordCheck(Trial trial, WorkloadSource workload, RunObserver observer) {
        this.trial = trial;
        this.workload = workload;
        this.observer = observer;
        Optional<StoringBinding> files = trial.dataFiles();
        datadir = files.filter(any -> trial.retention() == Retention.ACROSS_RESTARTS)
                .map(stored -> stored.datadir(trial.settings()));
        boolean ourStore = files.isPresent() || !trial.runtime().hasLocalRoles();
        keys = ourStore && !loads() ? expectedKeys() : List.of();
    }

    /** Refuses a data directory that has never been used, before starting the system would create its partitions. */
    void beforeStart() {
        if (!keys.isEmpty() && datadir.filter(DataDirectory::isUnused).isPresent()) {
            // A wrong setting is still the first thing to report.
            trial.runtime().check(trial.binding(), trial.settings(), workload);
            throw refusal("holds no records, and the workload reads");
        }
    }

    /**
     * Notes a load in its data directory, or reads a sample of a run's records.
     *
     * @throws BadInputException if those are missing or have another shape
     */
    void afterStart(RunningSystem system) {
        if (loads()) {
            datadir.ifPresent(directory -> LastLoad.write(directory, propertiesOfRecords()));
        } else if (!keys.isEmpty() && trial.runtime().hasLocalClients(trial.settings())) {
            onNewThread(() -> read(system));
        }
    }

    private boolean loads() {
        return trial.phase() == Phase.LOAD || trial.loadsFirst();
    }

    /** None for an experiment that goes on with whatever its last run left. */
    private List<byte[]> expectedKeys() {
        if (!workload.reads() || trial.settings().get(ExperimentSettings.KEEP) || trial.retention() == Retention.NONE) {
            return List.of();
        }
        return trial.isTrace()
                ? TraceSample.keys(trial.settings(), SAMPLE_SIZE)
                : new RecordSample(trial.settings()).keys(SAMPLE_SIZE);
    }

    private void read(RunningSystem system) {
        Function<Row, Optional<String>> difference =
                trial.isTrace() ? record -> Optional.empty() : new RecordSample(trial.settings())::difference;
        Operation read = new Operation(ended -> outstanding = false);
        long start = system.clock().nanos();
        int missing = 0;
        String firstMissing = "";
        try (Session session = system.deployment().connect(0, 1)) {
            for (byte[] key : keys) {
                read.reset(Operation.Kind.READ, workload.table()).key().set(key);
                outstanding = true;
                session.submit(read);
                while (outstanding
                        && !observer.stopRequested()
                        && system.clock().nanos() - start < TIME_LIMIT.toNanos()) {
                    session.poll(POLL.toNanos());
                }
                if (outstanding || !read.status().answered()) {
                    return;
                }
                if (read.status() == Status.NOT_FOUND) {
                    firstMissing = missing++ == 0 ? read.key().toString() : firstMissing;
                } else if (read.resultCount() > 0) {
                    difference.apply(read.result(0)).ifPresent(how -> {
                        throw refusal("holds records of another shape: " + read.key() + " " + how);
                    });
                }
            }
        }
        // An earlier run of a workload that deletes will have removed some.
        if (missing == keys.size() || (missing > 0 && !workload.deletes())) {
            throw refusal("lacks " + missing + " of " + keys.size() + " sampled records of the workload, such as "
                    + firstMissing);
        }
    }

    /** A session may pin its thread to a CPU, and the threads that this one starts later would inherit that. */
    private static void onNewThread(Runnable task) {
        try {
            CompletableFuture.runAsync(task, work -> new Thread(work, "record-check").start())
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure
                    ? failure
                    : new RunFailedException("cannot look for the workload's records: " + e.getCause(), e);
        }
    }

    private BadInputException refusal(String finding) {
        Map<String, String> now = propertiesOfRecords();
        String other = datadir.map(LastLoad::read).orElse(Map.of()).entrySet().stream()
                .filter(then -> !then.getValue().equals(now.get(then.getKey())))
                .map(then -> then.getKey() + "=" + then.getValue())
                .collect(Collectors.joining(" "));
        return new BadInputException(
                datadir.map(directory -> "data directory " + directory).orElse("the store") + " " + finding + ". "
                        + (other.isEmpty() ? "Load" : "It was last loaded with " + other + ". Give the same, or load")
                        + " the records first: use load with this run's properties, or run --load");
    }

    private Map<String, String> propertiesOfRecords() {
        return Stream.<Setting<?>>concat(WorkloadSettings.OF_RECORDS.stream(), Stream.of(TraceSettings.FILE))
                .collect(Collectors.toMap(Setting::name, trial.settings()::text));
    }
}
