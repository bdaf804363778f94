package io.reachbench.server.engine.rocksdb;

import io.reachbench.metrics.Metrics;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** What a database says of its stalls, flushes, compactions and files. Asking costs its reads and writes nothing. */
final class RocksDbStats {
    private final RocksDB db;
    private final File directory;
    private final Map<String, Long> totals = new LinkedHashMap<>();
    private long lastSuperVersion = -1;

    RocksDbStats(RocksDB db, Path directory) {
        this.db = db;
        this.directory = directory.toFile();
    }

    /** The totals as of the last {@link #refresh}. */
    Map<String, Long> totals() {
        return totals;
    }

    void refresh() throws RocksDBException {
        // The level statistics are hundreds of strings, and change only when a memtable or a file comes or goes.
        long superVersion = db.getLongProperty("rocksdb.current-super-version-number");
        if (superVersion != lastSuperVersion) {
            lastSuperVersion = superVersion;
            readLevels();
        }
        Map<String, String> causes = db.getMapProperty("rocksdb.cf-write-stall-stats");
        totals.put(
                Metrics.ENGINE_STALLS.name(), (long) (number(causes, "total-stops") + number(causes, "total-delays")));
        double stallMicros = number(db.getMapProperty("rocksdb.dbstats"), "db.user_write_stall_micros");
        totals.put(Metrics.ENGINE_STALL_NANOS.name(), (long) (1e3 * stallMicros));
        totals.put(Metrics.ENGINE_DISK_BYTES.name(), diskBytes());
        totals.put(
                Metrics.ENGINE_BACKLOG_BYTES.name(), db.getLongProperty("rocksdb.estimate-pending-compaction-bytes"));
        totals.put(Metrics.ENGINE_LEVEL0_FILES.name(), Long.parseLong(db.getProperty("rocksdb.num-files-at-level0")));
    }

    /** RocksDB files a flush under the level that it writes, as it does a compaction. */
    private void readLevels() throws RocksDBException {
        Map<String, String> levels = db.getMapProperty("rocksdb.cfstats");
        double flushes = number(levels, "compaction.L0.CompCount");
        double flushSeconds = number(levels, "compaction.L0.CompSec");
        totals.put(Metrics.ENGINE_FLUSHES.name(), (long) flushes);
        totals.put(Metrics.ENGINE_FLUSH_NANOS.name(), (long) (1e9 * flushSeconds));
        totals.put(Metrics.ENGINE_COMPACTIONS.name(), (long) (number(levels, "compaction.Sum.CompCount") - flushes));
        totals.put(Metrics.ENGINE_COMPACTION_NANOS.name(), (long)
                (1e9 * (number(levels, "compaction.Sum.CompSec") - flushSeconds)));
    }

    private long diskBytes() {
        File[] files = directory.listFiles();
        return files == null ? 0 : Stream.of(files).mapToLong(File::length).sum();
    }

    private static double number(Map<String, String> properties, String name) {
        return Double.parseDouble(properties.getOrDefault(name, "0"));
    }
}
