package io.reachbench.server.rocksdb;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters;
import io.reachbench.server.ServerSettings.Wal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** One open RocksDB: what the handles on it have in common. Any thread may use it. */
final class Database {
    final RocksDB db;
    final Path directory;
    final Wal wal;
    final boolean logIsBuffered;

    private final Housekeeping housekeeping;
    private final List<Counters> counters = new ArrayList<>();
    private boolean closed;

    private Database(RocksDB db, Options options, Wal wal, Path directory) {
        this.db = db;
        this.wal = wal;
        this.directory = directory;
        housekeeping = new Housekeeping(db, directory);
        logIsBuffered = options.manualWalFlush() && wal != Wal.OFF;
    }

    static Database open(Options options, Wal wal, Path directory) {
        try {
            Files.createDirectories(directory);
            return new Database(RocksDB.open(options, directory.toString()), options, wal, directory);
        } catch (IOException | RocksDBException e) {
            throw failure("open", directory, e);
        }
    }

    /** Counters for one thread to write, which {@link #counters} adds up. */
    synchronized void include(Counters ofOneThread) {
        counters.add(ofOneThread);
    }

    synchronized Map<String, Long> counters() {
        if (!closed) {
            try {
                housekeeping.refresh();
            } catch (RocksDBException e) {
                throw failure("read the statistics of", directory, e);
            }
        }
        Map<String, Long> totals = new LinkedHashMap<>();
        counters.forEach(each -> each.read().forEach((name, value) -> totals.merge(name, value, Long::sum)));
        totals.putAll(housekeeping.totals());
        return totals;
    }

    synchronized void close() {
        closed = true;
        try (db) {
            housekeeping.refresh();
            db.closeE();
        } catch (RocksDBException e) {
            throw failure("close", directory, e);
        }
    }

    static RunFailedException failure(String action, Path directory, Exception cause) {
        String reason = cause instanceof RocksDBException ? String.valueOf(cause.getMessage()) : cause.toString();
        String hint = reason.contains("Too many open files") ? "; raise ulimit -n" : "";
        return new RunFailedException("cannot " + action + " RocksDB in " + directory + ": " + reason + hint, cause);
    }
}
