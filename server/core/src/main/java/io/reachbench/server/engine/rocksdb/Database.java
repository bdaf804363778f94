package io.reachbench.server.engine.rocksdb;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Counters;
import io.reachbench.server.ServerSettings.Wal;
import io.reachbench.server.datadir.LogFolder;
import io.reachbench.server.wal.LogOptions;
import io.reachbench.server.wal.Syncers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** One open RocksDB: what the handles on it have in common. Any thread may use it. */
final class Database {
    final RocksDB db;
    final Path directory;
    final LogOptions log;
    final boolean logIsBuffered;

    /** Null if a commit needs no sync, or makes its own. */
    final @Nullable Syncers syncers;

    /** Held from a write to its sync under {@code server.batch=1}, so that no other write shares that sync. */
    final Object singleCommitLock = new Object();

    final Counters counters = new Counters();

    private final @Nullable LogFolder logFolder;
    private final RocksDbStats stats;
    private final AtomicLong written = new AtomicLong();
    private final AtomicLong synced = new AtomicLong();
    private boolean closed;

    private Database(RocksDB db, Options options, LogOptions log, Path directory, @Nullable LogFolder logFolder) {
        this.db = db;
        this.log = log;
        this.directory = directory;
        this.logFolder = logFolder;
        stats = new RocksDbStats(db, directory);
        logIsBuffered = options.manualWalFlush() && log.mode() != Wal.OFF;
        syncers = log.mode() == Wal.SYNC && log.syncers() > 0 && !log.syncEachCommit()
                ? new Syncers(log.syncers(), () -> flushLog(true), counters)
                : null;
    }

    /** RocksDB looks for logs in one place and ignores any others, so they are emptied before that place changes. */
    static Database open(Options options, LogOptions log, Path directory) {
        try {
            Files.createDirectories(directory);
            Optional<LogFolder> left = LogFolder.find(directory, LogFolder.Kind.ROCKSDB, log.directory());
            if (left.isPresent()) {
                recover(options, directory, left.get());
            }
            if (log.directory().isEmpty() || log.mode() == Wal.OFF) {
                return new Database(RocksDB.open(options, directory.toString()), options, log, directory, null);
            }
            if (hasLog(directory, 1)) {
                flushAndClose(RocksDB.open(options, directory.toString()));
            }
            LogFolder folder = LogFolder.create(directory, LogFolder.Kind.ROCKSDB, log.directory());
            RocksDB db = openWithLogIn(folder, options, directory);
            try {
                folder.markRequired(1);
            } catch (IOException e) {
                db.close();
                throw e;
            }
            return new Database(db, options, log, directory, folder);
        } catch (IOException | RocksDBException e) {
            throw failure("open", directory, e);
        }
    }

    private static void recover(Options options, Path directory, LogFolder left) throws IOException, RocksDBException {
        if (left.files() > 0) {
            if (!hasLog(left.path(), 0)) {
                throw left.lost("its files are missing");
            }
            flushAndClose(openWithLogIn(left, options, directory));
        }
        left.remove();
    }

    private static RocksDB openWithLogIn(LogFolder folder, Options options, Path directory) throws RocksDBException {
        try (Options placed = new Options(options)) {
            return RocksDB.open(placed.setWalDir(folder.path().toString()), directory.toString());
        }
    }

    private static boolean hasLog(Path folder, long leastBytes) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(Path::toFile)
                    .anyMatch(file -> file.getName().matches("\\d+\\.log") && file.length() >= leastBytes);
        }
    }

    private static void flushAndClose(RocksDB db) throws RocksDBException {
        try (db) {
            flush(db);
            db.closeE();
        }
    }

    private static void flush(RocksDB db) throws RocksDBException {
        try (FlushOptions now = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            db.flush(now);
        }
    }

    /** Writes RocksDB's buffered log to its file, and with {@code force} to the disk. */
    void flushLog(boolean force) {
        try {
            db.flushWal(force);
        } catch (RocksDBException e) {
            throw failure(force ? "sync" : "write", directory, e);
        }
    }

    /** Call after each write. */
    void noteWrite() {
        written.incrementAndGet();
    }

    /** Makes the writes of all handles durable on the caller's thread. Returns false if they already were. */
    boolean sync() {
        long covered = written.get();
        if (covered <= synced.get()) {
            return false;
        }
        if (log.mode() != Wal.OFF) {
            flushLog(true);
        } else {
            try {
                flush(db);
            } catch (RocksDBException e) {
                throw failure("sync", directory, e);
            }
        }
        synced.accumulateAndGet(covered, Math::max);
        return true;
    }

    synchronized Map<String, Long> totals() {
        if (!closed) {
            try {
                stats.refresh();
            } catch (RocksDBException e) {
                throw failure("read the statistics of", directory, e);
            }
        }
        Map<String, Long> totals = new LinkedHashMap<>(counters.read());
        totals.putAll(stats.totals());
        return totals;
    }

    /** A log in {@code wal.dir} is emptied into the data and removed, so that the data is whole by itself. */
    synchronized void close() {
        closed = true;
        if (syncers != null) {
            syncers.close();
        }
        try (db) {
            if (logFolder != null) {
                flush(db);
            }
            stats.refresh();
            db.closeE();
        } catch (RocksDBException e) {
            throw failure("close", directory, e);
        }
        if (logFolder != null) {
            logFolder.remove();
        }
    }

    static RunFailedException failure(String action, Path directory, Exception cause) {
        String reason = cause instanceof RocksDBException ? String.valueOf(cause.getMessage()) : cause.toString();
        String hint = reason.contains("Too many open files") ? "; raise ulimit -n" : "";
        return new RunFailedException("cannot " + action + " RocksDB in " + directory + ": " + reason + hint, cause);
    }
}
