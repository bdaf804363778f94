package io.reachbench.server;

import io.reachbench.api.Setting;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.text.DeclaredSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The properties of the storage servers, whatever their engine. */
public final class ServerSettings {
    /** When a write counts as stored. */
    public enum Wal {
        ON,
        OFF,
        SYNC,
        EXTERNAL
    }

    /** When a server reads the stored version before it writes. */
    public enum VersionCheck {
        MARKS,
        ALWAYS
    }

    public static final Setting<Integer> SERVERS = Setting.integer(
            "servers", 16, 1, Partitioning.MAX_SERVERS, "Number of servers. Each stores one partition.");
    public static final Setting<Partitioning.Scheme> PARTITION = Partitioning.SCHEME;
    public static final Setting<Path> DATADIR = Setting.path("datadir", "./data", "Where stored data lives.");
    public static final Setting<String> ENGINE = Setting.text("engine", "rocksdb", "The servers' storage engine.");
    public static final Setting<Wal> WAL = Setting.choice(
                    "wal",
                    Wal.ON,
                    "The write-ahead log. on survives the death of a process, sync also a power loss, off neither. "
                            + "external is a synced log beside the engine.")
            .unsafeWhen(Wal.OFF);
    public static final Setting<Integer> WAL_SYNCERS = Setting.integer(
            "wal.syncers",
            1,
            0,
            64,
            "Threads of each server that sync its log under wal=sync and wal=external. "
                    + "With 0, wal=sync syncs on the thread that writes.");
    public static final Setting<Optional<Path>> WAL_DIR = Setting.path(
                    "wal.dir", "", "Where the logs go, each in a folder of its own. Unset, they are with the data.")
            .optional();
    public static final Setting<Boolean> WAL_DIRECT = Setting.flag(
            "wal.direct", "true", "Write the external log with direct I/O, where the file system allows it.");
    public static final Setting<Long> WAL_SIZE = Setting.size(
            "wal.size",
            "256MB",
            "256KB",
            "64GB",
            "Size of each server's external log. At half of it the engine is flushed, and at all of it writes wait.");
    public static final Setting<Long> RATE = Setting.count(
            "server.rate",
            0,
            0,
            100_000_000,
            "Emulated capacity of each server in op/s, write-backs included. The excess queues. 0 is no cap.");
    public static final Setting<Integer> BATCH = Setting.integer(
            "server.batch",
            256,
            1,
            4096,
            "Most requests that share one commit. 1 gives each write a commit and a sync of its own.");
    public static final Setting<VersionCheck> VERSION_CHECK = Setting.choice(
            "server.versioncheck",
            VersionCheck.MARKS,
            "marks reads before a write only if a high-water mark cannot prove it newest. always reads every time.");

    public static final List<Setting<?>> ALL = DeclaredSettings.in(ServerSettings.class);

    private ServerSettings() {}
}
