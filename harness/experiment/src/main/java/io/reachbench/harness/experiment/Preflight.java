package io.reachbench.harness.experiment;

import com.sun.management.UnixOperatingSystemMXBean;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.protocol.codec.KeyCodec;
import io.reachbench.protocol.rack.FieldList;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.ScanPage;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** Refuses a trial that would pass a limit of the store or of this process, before anything is started or stored. */
public final class Preflight {
    /** The heap that a lane takes when it is empty, and that a field takes beside its value. */
    private static final int LANE_BYTES = 500;

    private static final int FIELD_BYTES = 50;

    /** RocksDB's lock, text log, manifest, write-ahead log and directories, and a table. */
    private static final int FILES_PER_ENGINE_ON_DISK = 8;

    /** A socket, and its loop's epoll, event and timer. */
    private static final int FILES_PER_CLIENT = 4;

    private static final int SPARE_FILES = 24;

    private final Trial trial;
    private final Settings settings;
    private final Dataset dataset;

    private Preflight(Trial trial, Dataset dataset) {
        this.trial = trial;
        this.dataset = dataset;
        settings = trial.settings();
    }

    /** Throws {@link BadInputException}. */
    public static void check(Trial trial) {
        check(trial, true);
    }

    /** The same for a trial in virtual time, whose servers open no files. */
    public static void checkSimulated(Trial trial) {
        check(trial, false);
    }

    private static void check(Trial trial, boolean opensFiles) {
        WorkloadSource workload = trial.workload();
        if (trial.phase() == Phase.RUN) {
            workload.checkRunPhase();
        }
        trial.runtime().check(trial.binding(), trial.settings(), workload);
        Preflight preflight = new Preflight(trial, workload);
        if (preflight.bindingReads(ServerSettings.ENGINE)) {
            preflight.checkKeys();
            preflight.checkRecords();
        }
        // A cluster's roles, and perhaps its clients, have the limits of other processes.
        if (trial.runtime().hasLocalRoles()) {
            preflight.checkHeap();
            if (opensFiles) {
                preflight.checkOpenFiles();
            }
        }
    }

    private void checkKeys() {
        for (byte[] key : dataset.hottestKeys(1)) {
            int bytes = KeyCodec.storedKey(dataset.table(), key).length;
            if (bytes > Packet.MAX_KEY_BYTES) {
                throw refusal(
                        "a key has %,d bytes with its table's name, and the limit of %s is %,d. See zeropadding and table",
                        bytes, trial.binding().name(), Packet.MAX_KEY_BYTES);
            }
        }
    }

    private void checkRecords() {
        List<String> names = dataset.fieldNames();
        long bytes = FieldList.recordBytes(names, dataset.maxFieldBytes());
        // The first field's name is not stored.

        for (String name : names.subList(1, names.size())) {
            int length = name.getBytes(StandardCharsets.UTF_8).length;
            if (length > FieldList.MAX_NAME_BYTES) {
                throw refusal(
                        "a field's name has %,d bytes, and the limit of %s is %,d. Shorten fieldnameprefix",
                        length, trial.binding().name(), FieldList.MAX_NAME_BYTES);
            }
        }
        if (bytes > Packet.MAX_RECORD_BYTES) {
            throw refusal(
                    "a record can have %,d bytes, and the limit of %s is %,d. Lower fieldlength or fieldcount",
                    bytes, trial.binding().name(), Packet.MAX_RECORD_BYTES);
        }
    }

    /** A lane keeps its record as a row and as sent, and a scan keeps a page from each server. */
    private void checkHeap() {
        long threads = settings.get(DriverSettings.THREADS);
        long lanes = threads * settings.get(DriverSettings.WINDOW).orElse(1);
        // A session that blocks fills only one of its lanes.
        long filled = usesUdp() ? lanes : threads;
        if (trial.extent().operations() > 0 && trial.extent().warmup().isZero()) {
            filled = Math.min(filled, trial.extent().operations());
        }
        long record = (long) dataset.fieldNames().size() * dataset.minFieldBytes();
        long each = (bindingReads(ServerSettings.ENGINE) ? 2 : 1) * record
                + (long) dataset.fieldNames().size() * FIELD_BYTES;
        if (trial.phase() == Phase.RUN && dataset.maxResults() > 1 && usesUdp()) {
            each += Math.min(dataset.maxResults() * record / 2, (long) servers() * ScanPage.TARGET_BYTES);
        }
        long needed = lanes * LANE_BYTES + filled * each;
        // What lives long must fit in the old generation.
        long room = Runtime.getRuntime().maxMemory() / 3 * 2;
        if (needed > room) {
            throw refusal(
                    "%,d outstanding operations need about %,d MB, and the heap has room for %,d MB. Lower window,"
                            + " -threads or the records' size, or give -jvm-args -Xmx%dg",
                    lanes, needed >> 20, room >> 20, (needed >> 29) + 1);
        }
    }

    private void checkOpenFiles() {
        if (!usesUdp()
                || !(ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean process)) {
            return;
        }
        int ofServer = 1
                + (Engines.named(settings).keepsData() ? FILES_PER_ENGINE_ON_DISK : 0)
                + (settings.get(ServerSettings.WAL) == ServerSettings.Wal.EXTERNAL ? 2 : 0);
        int threads = settings.get(DriverSettings.THREADS);
        long needed = process.getOpenFileDescriptorCount()
                + SPARE_FILES
                + (long) servers() * ofServer
                + (long) threads * FILES_PER_CLIENT;
        if (needed > process.getMaxFileDescriptorCount()) {
            throw refusal(
                    "servers=%d and threadcount=%d need about %d open files, and the limit is %d. Raise it with ulimit -n",
                    servers(), threads, needed, process.getMaxFileDescriptorCount());
        }
    }

    private int servers() {
        return bindingReads(ServerSettings.SERVERS) ? settings.get(ServerSettings.SERVERS) : 1;
    }

    /** Whether its sessions are our own, which use UDP and keep a whole window outstanding. */
    private boolean usesUdp() {
        return bindingReads(UdpOptions.PIN);
    }

    private boolean bindingReads(Setting<?> setting) {
        return trial.binding().settings().contains(setting);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
    private static BadInputException refusal(String format, Object... values) {
        return new BadInputException(String.format(Locale.ROOT, format, values));
    }
}
