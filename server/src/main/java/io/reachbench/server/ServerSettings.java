package io.reachbench.server;

import io.reachbench.api.Setting;
import io.reachbench.net.partition.Partitioning;
import java.nio.file.Path;
import java.util.List;

/** The properties of the storage servers, whatever their engine. */
public final class ServerSettings {
    /** When a write counts as stored. */
    public enum Wal {
        ON,
        OFF,
        SYNC
    }

    /** When a server reads the stored version before it writes. */
    public enum VersionCheck {
        MARKS,
        ALWAYS
    }

    public static final Setting<Integer> SERVERS = Setting.integer(
            "servers", 16, 1, Partitioning.MAX_SERVERS, "Number of servers. Each stores one partition.");
    public static final Setting<Path> DATADIR = Setting.path("datadir", "./data", "Where stored data lives.");
    public static final Setting<String> ENGINE = Setting.text("engine", "rocksdb", "The servers' storage engine.");
    public static final Setting<Wal> WAL = Setting.choice(
                    "wal",
                    Wal.ON,
                    "The write-ahead log. on survives the death of a process, sync also a power loss, off neither.")
            .unsafeWhen(Wal.OFF);
    public static final Setting<Long> RATE = Setting.count(
            "server.rate",
            0,
            0,
            100_000_000,
            "Emulated capacity of each server in op/s, write-backs included. The excess queues. 0 is no cap.");
    public static final Setting<Integer> BATCH = Setting.integer(
            "server.batch", 256, 1, 4096, "Most requests that share one commit. 1 commits each write alone.");
    public static final Setting<VersionCheck> VERSION_CHECK = Setting.choice(
            "server.versioncheck",
            VersionCheck.MARKS,
            "marks reads before a write only if a high-water mark cannot prove it newest. always reads every time.");

    public static final List<Setting<?>> ALL =
            List.of(SERVERS, Partitioning.SCHEME, DATADIR, ENGINE, WAL, RATE, BATCH, VERSION_CHECK);

    private ServerSettings() {}
}
