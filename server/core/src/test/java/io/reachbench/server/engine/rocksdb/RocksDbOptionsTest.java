package io.reachbench.server.engine.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.net.meter.Cpus;
import io.reachbench.net.udp.UdpOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocksdb.Env;
import org.rocksdb.Priority;

/** Checks options by the OPTIONS and LOG files that RocksDB writes, which show what it really used. */
class RocksDbOptionsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"1, 67108864", "16, 25165824", "128, 3145728"})
    void memtablesShareTheBudget(int instances, long bytes) throws IOException {
        assertThat(used(Settings.empty(), instances, "db"))
                .contains("write_buffer_size=" + bytes, "max_write_buffer_number=2", "allow_fallocate=false")
                .anyMatch(line -> line.startsWith("filter_policy=bloomfilter"));
    }

    @Test
    void aLaterPointDoesNotKeepAnEarlierOnesBackgroundThreads() {
        List<Integer> threads = new ArrayList<>();
        for (String jobs : List.of("2", "16", "2")) {
            new RocksDbProvider()
                    .configure(Settings.empty().with("rocksdb.max_background_jobs", jobs), 1)
                    .close();
            threads.add(Env.getDefault().getBackgroundThreads(Priority.LOW));
        }

        assertThat(threads).containsExactly(1, 12, 1);
    }

    @Test
    void instancesShareOneBlockCache() throws IOException {
        try (EngineProvider.Factory factory = new RocksDbProvider().configure(Settings.empty(), 2)) {
            factory.open(directory.resolve("a")).close();
            factory.open(directory.resolve("b")).close();
        }
        assertThat(log("a"))
                .contains("capacity : 268435456")
                .filteredOn(line -> line.startsWith("block_cache: 0x"))
                .hasSize(1)
                .isSubsetOf(log("b"));
    }

    @Test
    void optionsOfEveryScopeAreSetByName() throws IOException {
        Settings settings = Settings.empty()
                .with("rocksdb.wal_bytes_per_sync", "1M")
                .with("rocksdb.write_buffer_size", "128MB")
                .with("rocksdb.compression_per_level", "kNoCompression:kZSTD")
                .with("rocksdb.compression_opts", "{level=3;strategy=0}")
                .with("rocksdb.max_bytes_for_level_multiplier", "7.5")
                .with("rocksdb.filter_policy", "ribbonfilter:9.5")
                .with("rocksdb.prefix_extractor", "capped:4")
                .with("rocksdb.block_size", "16K")
                .with("rocksdb.block_cache", "32M");
        assertThat(used(settings, 128, "db"))
                .contains(
                        "wal_bytes_per_sync=1048576",
                        "write_buffer_size=134217728",
                        "compression_per_level=kNoCompression:kZSTD",
                        "max_bytes_for_level_multiplier=7.500000",
                        "prefix_extractor=rocksdb.CappedPrefix.4",
                        "block_size=16384")
                .anyMatch(line -> line.startsWith("filter_policy=") && line.contains("ribbonfilter:9.5"))
                .anyMatch(line -> line.startsWith("compression_opts=") && line.contains("level=3;"));
        assertThat(log("db")).contains("capacity : 33554432");
    }

    @Test
    void aFileThatRocksDbWroteIsTakenWholeAndPropertiesWinOverIt() throws IOException {
        List<String> original = used(Settings.empty().with("rocksdb.block_size", "8K"), 16, "first");
        Settings settings = Settings.empty()
                .with("rocksdb.optionsfile", optionsFile("first").toString());
        assertThat(used(settings, 1, "second")).isEqualTo(original);
        assertThat(used(settings.with("rocksdb.block_size", "32K"), 1, "third"))
                .contains("block_size=32768", "write_buffer_size=25165824");
    }

    @Test
    void theTablesOwnSectionsApply() throws IOException {
        Settings settings = withFile("""
                [DBOptions]
                  create_missing_column_families=true
                [CFOptions "default"]
                [CFOptions "usertable"]
                  write_buffer_size=4194304
                [TableOptions/BlockBasedTable "usertable"]
                  block_size=16384
                [CFOptions "orders"]
                  write_buffer_size=8388608
                """);

        assertThat(used(settings, 1, "first")).contains("write_buffer_size=4194304", "block_size=16384");
        assertThat(used(settings.with("table", "orders"), 1, "second"))
                .contains("write_buffer_size=8388608", "block_size=4096");
    }

    @Test
    void aFileOfTheReleasesThatYcsbUsesIsAcceptedWithoutItsLogDirectory() throws IOException {
        Path theirs = directory.resolve("theirs");
        Settings settings = withFile("""
                # This is a RocksDB option file.
                [Version]
                  rocksdb_version=5.11.3
                [DBOptions]
                  wal_dir=%s
                  base_background_compactions=-1
                [CFOptions "usertable"]
                  compaction_filter=nullptr
                  compaction_options_fifo={allow_compaction=false;ttl=0;max_table_files_size=1073741824;}
                [TableOptions/BlockBasedTable "usertable"]
                  filter_policy=rocksdb.BuiltinBloomFilter
                  format_version=0
                """.formatted(theirs));

        assertThat(used(settings, 1, "db")).anyMatch(line -> line.startsWith("filter_policy=bloomfilter:10"));
        assertThat(theirs).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            inplace_update_support    | true                       | no snapshots
            inplace_update_support    | 1                          | no snapshots
            compaction_style          | kCompactionStyleFIFO       | deletes
            compaction_filter         | RemoveEmptyValueCompactionFilter | removes
            compaction_filter_factory | TtlCompactionFilterFactory | removes
            best_efforts_recovery     | true                       | without its log
            wal_recovery_mode         | kSkipAnyCorruptedRecords   | leave out writes
            paranoid_checks           | false                      | loses writes
            """)
    void anOptionThatLosesWritesOrSnapshotsIsRefusedHoweverItIsGiven(String name, String value, String harm)
            throws IOException {
        Settings inFile = withFile("[CFOptions \"usertable\"]\n" + name + "=" + value);

        assertThatThrownBy(() ->
                        new RocksDbProvider().configure(Settings.empty().with("rocksdb." + name, value), 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("rocksdb." + name + "=" + value, harm);
        assertThatThrownBy(() -> new RocksDbProvider().configure(inFile, 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("given.ini:2: " + name + "=" + value, harm);
    }

    @Test
    void aPropertyCanTakeBackAFilesHarmfulOption() throws IOException {
        Settings settings = withFile("[CFOptions \"default\"]\ninplace_update_support=true")
                .with("rocksdb.inplace_update_support", "false");

        assertThat(used(settings, 1, "db")).contains("inplace_update_support=false");
    }

    @Test
    void recyclingLogsDoesNotFailTheWritesOfAnEngineThatHasNone() {
        Settings settings = Settings.empty().with("wal", "off").with("rocksdb.recycle_log_file_num", "2");
        try (EngineProvider.Factory factory = new RocksDbProvider().configure(settings, 1);
                Engine engine = factory.open(directory)) {
            engine.put(Bytes.of("key"), Bytes.of("value"));
            engine.commit();

            assertThat(engine.get(Bytes.of("key"), new Bytes())).isTrue();
        }
    }

    @Test
    void aFileThatCannotBeReadIsNamed() throws IOException {
        Settings missing = Settings.empty().with("rocksdb.optionsfile", "no-such-file");
        Path latin1 = Files.writeString(
                directory.resolve("latin1"),
                "# caf\u00e9\n[DBOptions]\ndb_log_dir=caf\u00e9",
                StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> new RocksDbProvider().configure(missing, 1))
                .isInstanceOf(BadInputException.class)
                .hasMessage("cannot read the OPTIONS file no-such-file: there is no such file");
        assertThatThrownBy(() ->
                        new RocksDbProvider().configure(missing.with("rocksdb.optionsfile", latin1.toString()), 1))
                .hasMessageStartingWith(latin1 + ":3: this is not UTF-8");
    }

    private Settings withFile(String text) throws IOException {
        Path file = Files.writeString(directory.resolve("given.ini"), text);
        return Settings.empty().with("rocksdb.optionsfile", file.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            write_bufer_size    | 1M                     | no such option
            write_buffer_size   | lots                   | value
            write_buffer_size   | ''                     | value
            write_buffer_size   | 1.5G                   | whole number
            write_buffer_size   | 64 MB                  | whole number
            write_buffer_size   | 1M;num_levels=2        | whole number
            write_buffer_size   | 1M};num_levels={2      | braces
            block_cache         | 1.5G                   | whole number
            block_size          | big                    | value
            paranoid_checks     | maybe                  | value
            compression         | kMagic                 | value
            filter_policy       | sieve                  | bloomfilter:BITS
            filter_policy       | bloomfilter            | bloomfilter:BITS
            memtable_factory    | btree                  | skip_list
            max_bytes_for_level_multiplier | 7,5         | such as 0.5
            wal_dir             | logs                   | overwrite
            comparator          | rocksdb.ReverseBytewiseComparator | byte order
            memory              | 1KB                    | a size
            """)
    void aWrongOptionIsRefusedByName(String name, String value, String reason) {
        Settings settings = Settings.empty().with("rocksdb." + name, value, "tuning:3");
        assertThatThrownBy(() -> new RocksDbProvider().configure(settings, 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("tuning:3: rocksdb." + name + "=" + value)
                .hasMessageContaining(reason);
    }

    @Test
    void optionsThatClashAreRefusedBeforeAnyDataIsOpened() {
        Settings settings =
                Settings.empty().with("rocksdb.use_direct_reads", "true").with("rocksdb.allow_mmap_reads", "true");
        assertThatThrownBy(() -> new RocksDbProvider().configure(settings, 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("allow_mmap_reads");
    }

    @Test
    void anErrorInAFileGivesItsLine() throws IOException {
        Path file = Files.writeString(directory.resolve("OPTIONS"), "# mine\n[DBOptions]\n  max_open_fils=9 # typo\n");
        Settings settings = Settings.empty().with("rocksdb.optionsfile", file.toString());
        assertThatThrownBy(() -> new RocksDbProvider().configure(settings, 1))
                .hasMessageStartingWith(file + ":3: max_open_fils=9: ");
    }

    @Test
    void everyBackgroundThreadCanBePinnedBeforeTheFirstOpen() {
        assumeTrue(UdpOptions.from(Settings.empty()).pin(), "this system cannot pin threads");
        Settings settings =
                Settings.empty().with("rocksdb.max_background_jobs", "9").with("rocksdb.cores", "0");
        try (EngineProvider.Factory factory = new RocksDbProvider().configure(settings, 1)) {
            int before = Cpus.pinThreadsNamed("rocksdb:", Cpus.allowed());
            factory.open(directory).close();
            assertThat(Cpus.pinThreadsNamed("rocksdb:", Cpus.allowed()))
                    .isEqualTo(before)
                    .isGreaterThanOrEqualTo(9);
        }
    }

    private List<String> used(Settings settings, int instances, String name) throws IOException {
        try (EngineProvider.Factory factory = new RocksDbProvider().configure(settings, instances)) {
            factory.open(directory.resolve(name)).close();
        }
        return stripped(optionsFile(name));
    }

    private Path optionsFile(String name) throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve(name))) {
            return files.filter(file -> file.getFileName().toString().startsWith("OPTIONS-"))
                    .max(Path::compareTo)
                    .orElseThrow();
        }
    }

    private List<String> log(String name) throws IOException {
        return stripped(directory.resolve(name).resolve("LOG"));
    }

    private static List<String> stripped(Path file) throws IOException {
        return Files.readAllLines(file).stream().map(String::strip).toList();
    }
}
