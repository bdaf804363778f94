package io.reachbench.harness.snapshot;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.server.ServerSettings;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Inserts a snapshot file's records into a new store, through the binding, so the store may be laid out in any way. */
public final class Restore {
    /** Each outstanding record is held twice, and may have a megabyte. */
    private static final int MAX_WINDOW = 128;

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final String firstField;
    private final RunObserver observer;
    private final Deque<Operation> idle = new ArrayDeque<>();
    private @Nullable String failure;

    private Restore(SnapshotContents contents, RunObserver observer) {
        firstField = contents.dataset().fieldNames().get(0);
        this.observer = observer;
    }

    /** Writes nothing unless the file is sound and the store is new. If it fails later, it removes what it wrote. */
    public static SnapshotContents run(Path file, Binding binding, Settings settings, RunObserver observer) {
        Retention.requireLasting(
                binding, settings, "the restored records would end with this command. Restore into another engine");
        boolean ownsData = binding.settings().contains(ServerSettings.DATADIR);
        if (ownsData) {
            requireEmpty(settings);
        }
        observer.step("Checking " + file);
        SnapshotContents contents = SnapshotContents.survey(
                file, new CoreWorkload(settings).fieldNames().get(0), observer::stopRequested);
        if (ownsData) {
            // Checking a large file takes long enough for another command to have written there.
            requireEmpty(settings);
        }
        observer.step(binding.name() + ": inserting the records");
        Deployment deployment = binding.deploy(settings, contents.dataset(), observer::warn);
        try (deployment) {
            new Restore(contents, observer).insertAll(file, deployment);
        } catch (RuntimeException e) {
            if (ownsData) {
                binding.erase(settings);
            }
            throw e;
        }
        return contents;
    }

    /** The settings that make the store of a cluster, with the user's over the file's. */
    public static Settings settingsFor(ClusterFile file, Binding binding, Settings given) {
        file.requireBinding(binding);
        if (file.isSpread() && !given.isSet(ServerSettings.DATADIR)) {
            throw new BadInputException(file + " keeps its data on other hosts. Add -p datadir=DIR to restore here,"
                    + " and copy DIR to each server host's datadir");
        }
        file.requireAgreement(file.settings().with(file.isSpread() ? given.without(ServerSettings.DATADIR) : given));
        return file.settings().with(given);
    }

    private static void requireEmpty(Settings settings) {
        Path datadir = settings.get(ServerSettings.DATADIR);
        try {
            if (Files.isDirectory(datadir) && !PathUtils.isEmptyDirectory(datadir)) {
                throw new BadInputException(settings.describe(ServerSettings.DATADIR)
                        + ": the directory is not empty, and a snapshot is restored only into a new store");
            }
        } catch (IOException e) {
            throw new BadInputException(settings.describe(ServerSettings.DATADIR) + ": " + FileErrors.reason(e), e);
        }
    }

    private void insertAll(Path file, Deployment deployment) {
        int window = Math.min(MAX_WINDOW, deployment.preferredWindow());
        for (int i = 0; i < window; i++) {
            idle.add(new Operation(this::ended));
        }
        try (SnapshotReader reader = new SnapshotReader(file);
                Session session = deployment.connect(0, window)) {
            while (reader.next()) {
                awaitIdle(session, 1);
                Operation insert = idle.remove().reset(Operation.Kind.INSERT, reader.table());
                copy(reader.row(), insert.row());
                session.submit(insert);
            }
            awaitIdle(session, window);
        }
    }

    private void copy(Row from, Row to) {
        to.key().set(from.key());
        for (int i = 0; i < from.fieldCount(); i++) {
            to.add(from.name(i).isEmpty() ? firstField : from.name(i)).set(from.value(i));
        }
    }

    private void awaitIdle(Session session, int count) {
        while (idle.size() < count && failure == null) {
            session.poll(POLL_NANOS);
            if (observer.stopRequested()) {
                failure = "interrupted";
            }
        }
        if (failure != null) {
            throw new RunFailedException("the snapshot was not restored: " + failure);
        }
    }

    private void ended(Operation insert) {
        if (!insert.status().answered() && failure == null) {
            failure = "inserting " + insert.key() + " ended " + insert.status() + ": " + insert.cause();
        }
        idle.add(insert);
    }
}
