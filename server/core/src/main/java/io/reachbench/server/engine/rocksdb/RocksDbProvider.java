package io.reachbench.server.engine.rocksdb;

import io.reachbench.api.EngineProvider;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings.Wal;
import io.reachbench.server.engine.base.EngineFactory;
import io.reachbench.server.wal.LogOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.rocksdb.Env;
import org.rocksdb.Options;
import org.rocksdb.Priority;

/** {@code engine=rocksdb}. Its factory may open engines from several threads at once. */
public final class RocksDbProvider implements EngineProvider {
    static final Setting<Long> MEMORY = Setting.size(
            "rocksdb.memory",
            "1GB",
            "8MB",
            "16TB",
            "Budget of all servers together: a quarter for one block cache, the rest for memtables. "
                    + "An explicit rocksdb.block_cache or rocksdb.write_buffer_size wins.");
    static final Setting<Optional<Path>> OPTIONS_FILE = Setting.path(
                    "rocksdb.optionsfile", "", "A RocksDB OPTIONS file. Properties win over it.")
            .optional();
    static final Setting<String> OPTION = Setting.family(
            "rocksdb.",
            "Any database, column-family or table option, by RocksDB's name: rocksdb.write_buffer_size=64M.");

    static final List<Setting<?>> SETTINGS = List.of(MEMORY, OPTIONS_FILE, OPTION);

    @Override
    public String name() {
        return "rocksdb";
    }

    @Override
    public List<Setting<?>> settings() {
        return SETTINGS;
    }

    @Override
    public Factory configure(Settings settings, int instances) {
        LogOptions log = LogOptions.of(settings);
        if (log.mode() == Wal.EXTERNAL) {
            throw new IllegalArgumentException("wal=external needs the provider that Engines.named returns");
        }
        Options options = options(settings, instances);
        if (log.mode() == Wal.OFF) {
            // There is no log to recycle, and RocksDB would refuse every write.
            options.setRecycleLogFileNum(0);
        }
        startBackgroundThreads(options, instances);
        // Databases opened with the same options share their table factory, and with it the block cache.
        return new EngineFactory(directory -> RocksDbEngine.open(options, log, directory), options::close);
    }

    /** The options that each of so many engines is opened with. The caller closes them. */
    public static Options options(Settings settings, int instances) {
        NativeLibrary.load();
        return RocksDbOptions.options(settings, instances);
    }

    /**
     * RocksDB would start them at the first open, with that thread's CPU mask, and only as many as one database uses,
     * although all databases share them. The pools shrink too, so that a sweep's point does not keep an earlier one's threads.
     */
    @SuppressWarnings("deprecation") // RocksDB still honours the two limits that max_background_jobs replaced.
    private static void startBackgroundThreads(Options options, int instances) {
        int jobs = options.maxBackgroundJobs();
        int flushes = Math.max(Math.max(1, jobs / 4), options.maxBackgroundFlushes());
        int compactions = Math.max(Math.max(1, jobs - Math.max(1, jobs / 4)), options.maxBackgroundCompactions());
        int share = Math.min(instances, Math.max(2, Runtime.getRuntime().availableProcessors() / 2));
        Env.getDefault()
                .setBackgroundThreads(Math.max(flushes, share), Priority.HIGH)
                .setBackgroundThreads(Math.max(compactions, share), Priority.LOW);
    }
}
