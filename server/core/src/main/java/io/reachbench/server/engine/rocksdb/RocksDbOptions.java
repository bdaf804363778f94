package io.reachbench.server.engine.rocksdb;

import com.sun.management.UnixOperatingSystemMXBean;
import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.text.UserText;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.Env;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksMemEnv;

/** Builds RocksDB's options: properties win over the OPTIONS file, which wins over the defaults chosen here. */
final class RocksDbOptions {
    private static final long MB = 1 << 20;
    private static final long SMALLEST_MEMTABLE = MB / 4;
    private static final long LARGEST_MEMTABLE = 64 * MB;
    private static final String BLOOM_FILTER = "bloomfilter:10";
    private static final int FILES_KEPT_FOR_THE_PROCESS = 256;
    private static final int FILES_KEPT_PER_SERVER = 4;

    private final Map<OptionScope, Map<String, String>> values = new EnumMap<>(OptionScope.class);

    private RocksDbOptions() {}

    /** @throws BadInputException naming the option that is wrong */
    static Options options(Settings settings, int instances) {
        long memoryBytes = settings.get(RocksDbProvider.MEMORY);
        RocksDbOptions builder = new RocksDbOptions();
        List<GivenOption> given = given(settings);
        given.forEach(builder::accept);
        boolean customised = !builder.values.isEmpty();
        builder.addDefaults(instances);
        builder.divideMemory(memoryBytes, instances);
        Options options = builder.build();
        if (customised) {
            try {
                HarmfulOptions.refuse(options, given);
                tryInMemory(options);
            } catch (BadInputException e) {
                options.close();
                throw e;
            }
        }
        return options;
    }

    private static List<GivenOption> given(Settings settings) {
        List<GivenOption> given = new ArrayList<>();
        // The workload's property, which a server does not declare.
        String table = settings.asMap().getOrDefault("table", "usertable");
        settings.get(RocksDbProvider.OPTIONS_FILE)
                .ifPresent(file ->
                        given.addAll(OptionsFile.parse(UserText.read(file, "OPTIONS file"), table, file.toString())));
        settings.members(RocksDbProvider.OPTION, RocksDbProvider.SETTINGS)
                .forEach((name, value) -> given.add(
                        new GivenOption(name, value, settings.describe(Setting.text("rocksdb." + name, "", "")))));
        return given;
    }

    private void accept(GivenOption option) {
        switch (option.name()) {
            // Shares the prefix, but is read by whoever places threads on CPUs.
            case "cores" -> {}
            // Stock YCSB's name for it.
            case "dir" -> throw option.refused("use datadir");
            case "comparator" -> require(option, "leveldb.BytewiseComparator", "scans need keys in byte order");
            case "table_factory" -> require(option, "BlockBasedTable", "the servers share one block cache");
            case "wal_dir" -> require(option, "", "the servers would overwrite each other's logs there; use wal.dir");
            case "compaction_filter", "compaction_filter_factory" ->
                require(option, "nullptr", "a filter removes or changes records");
            case "filter_policy" -> {
                // Older releases record a Bloom filter without its size, and RocksDB now reads that as no filter.
                String value = option.value().equals("rocksdb.BuiltinBloomFilter") ? BLOOM_FILTER : option.value();
                in(OptionScope.of(new GivenOption(option.name(), value, option.description())))
                        .put(option.name(), value);
            }
            case OptionScope.TABLE_FACTORY, "plain_table_factory" ->
                throw option.refused("set each table option by its own name, as in rocksdb.block_size=16K");
            // Files written by RocksDB always have these. Here the data directory decides what may be created.
            case "create_if_missing", "error_if_exists" -> OptionScope.of(option);
            default -> in(OptionScope.of(option)).put(option.name(), option.value());
        }
    }

    private static void require(GivenOption option, String value, String reason) {
        if (!option.value().equals(value)) {
            throw option.refused("it must be " + (value.isEmpty() ? "empty" : value) + ", because " + reason);
        }
    }

    private void addDefaults(int instances) {
        Map<String, String> database = in(OptionScope.DATABASE);
        database.put("create_if_missing", "true");
        // Each log would reserve a memtable's worth of disk, and each manifest 4 MB.
        database.putIfAbsent("allow_fallocate", "false");
        // A database has one writer.
        database.putIfAbsent("allow_concurrent_memtable_write", database.getOrDefault("unordered_write", "false"));
        // A commit then writes the log in a call of its own, which can be timed. RocksDB's timers slow every write.
        database.putIfAbsent("manual_wal_flush", "true");
        database.putIfAbsent("max_file_opening_threads", "1");
        database.putIfAbsent("max_open_files", Long.toString(openFilesEach(instances)));
        // Every shard keeps a file open, so the usual 64 would overrun a small limit.
        database.putIfAbsent("table_cache_numshardbits", "2");
        database.putIfAbsent("max_log_file_size", "1M");
        database.putIfAbsent("keep_log_file_num", "2");
        database.putIfAbsent("stats_dump_period_sec", "0");
        database.putIfAbsent("stats_persist_period_sec", "0");
        in(OptionScope.COLUMN_FAMILY).putIfAbsent("compression", "kLZ4Compression");
        in(OptionScope.TABLE).putIfAbsent("filter_policy", BLOOM_FILTER);
    }

    private static long openFilesEach(int instances) {
        long limit = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : Integer.MAX_VALUE;
        long each = (limit - FILES_KEPT_FOR_THE_PROCESS) / instances - FILES_KEPT_PER_SERVER;
        return Math.max(20, Math.min(each, 65_536));
    }

    private void divideMemory(long memoryBytes, int instances) {
        long cacheBytes = memoryBytes / 4;
        in(OptionScope.TABLE).putIfAbsent("block_cache", Long.toString(cacheBytes));
        Map<String, String> family = in(OptionScope.COLUMN_FAMILY);
        if (family.containsKey("write_buffer_size")) {
            return;
        }
        int memtables;
        try (ColumnFamilyOptions soFar = columnFamilyOptions()) {
            memtables = Math.max(2, soFar.maxWriteBufferNumber());
        }
        long share = (memoryBytes - cacheBytes) / instances / memtables;
        long memtableBytes = Math.max(SMALLEST_MEMTABLE, Math.min(share, LARGEST_MEMTABLE));
        family.put("write_buffer_size", Long.toString(memtableBytes));
        // RocksDB's own proportions. Small flushes into a level of the usual 256 MB would rewrite it again and again.
        family.putIfAbsent("max_bytes_for_level_base", Long.toString(4 * memtableBytes));
        family.putIfAbsent("target_file_size_base", Long.toString(Math.max(memtableBytes, 8 * MB)));
    }

    private Options build() {
        try (DBOptions database = parsed(DBOptions.getDBOptionsFromProps(properties(OptionScope.DATABASE)));
                ColumnFamilyOptions family = columnFamilyOptions()) {
            return new Options(database, family);
        }
    }

    private ColumnFamilyOptions columnFamilyOptions() {
        Properties properties = properties(OptionScope.COLUMN_FAMILY);
        properties.setProperty(
                OptionScope.TABLE_FACTORY,
                in(OptionScope.TABLE).entrySet().stream()
                        .map(option -> option.getKey() + "=" + OptionScope.quote(option.getValue()))
                        .collect(Collectors.joining(";", "{", "}")));
        return parsed(ColumnFamilyOptions.getColumnFamilyOptionsFromProps(properties));
    }

    private Properties properties(OptionScope scope) {
        Properties properties = new Properties();
        in(scope).forEach((name, value) -> properties.setProperty(name, OptionScope.quote(value)));
        return properties;
    }

    private static <T> T parsed(T options) {
        if (options == null) {
            throw new BadInputException("RocksDB accepts each rocksdb.* option alone, but not all of them together");
        }
        return options;
    }

    /** RocksDB checks how options fit together only when it opens a database. */
    private static void tryInMemory(Options options) {
        try (Env memory = new RocksMemEnv(Env.getDefault());
                Options trial = new Options(options).setEnv(memory)) {
            RocksDB.open(trial, "/trial").closeE();
        } catch (RocksDBException e) {
            throw new BadInputException("RocksDB refuses the rocksdb.* options: " + e.getMessage(), e);
        }
    }

    private Map<String, String> in(OptionScope scope) {
        return values.computeIfAbsent(scope, unused -> new LinkedHashMap<>());
    }
}
