package io.reachbench.harness.experiment;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.config.OutputSettings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps apart the inserts of clients that one user starts on one machine with the same properties. While it runs, each
 * locks a byte of an empty file: the first that is free among those for its properties. That byte's number chooses its
 * {@code insertoffset}. The system releases the lock however the process ends.
 */
public final class InsertOffsetLock implements AutoCloseable {
    private static final int MAX_CLIENTS = 1000;
    private static final long RECORDS_APART = 1_000_000_000_000L;

    private final Consumer<String> warnings;
    private @Nullable FileChannel file;

    public InsertOffsetLock(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /**
     * The trial, with its inserts moved if another client is making the same ones. Call it once.
     *
     * @param notes is told how to separate clients on other machines, which the lock cannot
     */
    public Trial apply(Trial trial, Consumer<String> notes) {
        Settings settings = trial.settings();
        CoreWorkload workload = new CoreWorkload(settings);
        if (trial.phase() != Phase.RUN || !workload.inserts()) {
            return trial;
        }
        if (workload.ownsWholeTable() && trial.runtime().hasLocalClients(settings)) {
            notes.accept("This run inserts. If clients on other machines do too, give each client.index and"
                    + " client.count, or they insert the same records.");
        }
        if (settings.isSet(WorkloadSettings.INSERT_OFFSET)) {
            return trial;
        }
        long offset = lockFreeByte(fingerprint(trial) * MAX_CLIENTS) * RECORDS_APART;
        if (offset == 0) {
            return trial;
        }
        warnings.accept("Another client on this machine has the same properties and would insert the same records, so"
                + " this one uses insertoffset=" + offset + ". To divide the records yourself, set client.index and"
                + " client.count.");
        return trial.with(WorkloadSettings.INSERT_OFFSET, offset);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            warnings.accept("Could not release the claim on this client's inserts: " + e);
        }
    }

    /** A hash of the properties that can say which store and which records are meant. */
    private static long fingerprint(Trial trial) {
        Map<String, String> given = new TreeMap<>(trial.settings().asMap());
        Stream.of(DriverSettings.ALL, HarnessSettings.ALL, OutputSettings.ALL)
                .forEach(group -> group.forEach(setting -> given.remove(setting.name())));
        given.remove(WorkloadSettings.OPERATION_COUNT.name());
        return Integer.toUnsignedLong((trial.binding().name() + given).hashCode());
    }

    private int lockFreeByte(long firstByte) {
        String user = System.getProperty("user.name", "").replaceAll("\\W", "_");
        Path path = Path.of(System.getProperty("java.io.tmpdir"), "reachbench-inserts-" + user + ".lock");
        try {
            FileChannel opened = FileChannel.open(
                    path, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
            file = opened;
            for (int client = 0; client < MAX_CLIENTS; client++) {
                if (lock(opened, firstByte + client)) {
                    return client;
                }
            }
            warnings.accept("Over " + MAX_CLIENTS + " clients insert the same records. Set client.index.");
        } catch (IOException e) {
            warnings.accept("Cannot tell whether another client here inserts the same records: " + e);
        }
        return 0;
    }

    private static boolean lock(FileChannel channel, long position) throws IOException {
        try {
            return channel.tryLock(position, 1, false) != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }
}
