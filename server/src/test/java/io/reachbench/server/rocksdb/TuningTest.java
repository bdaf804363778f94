package io.reachbench.server.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reachbench.api.BadInputException;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.net.udp.Cpus;
import io.reachbench.net.udp.UdpOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks options by the OPTIONS and LOG files that RocksDB writes, which show what it really used. */
class TuningTest {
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
            optionsfile         | no-such-file           | no such file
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
