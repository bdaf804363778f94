package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** A run that cannot find its records is refused, and one that can is not. */
class MissingRecordsTest {
    private static final String READS = " -p recordcount=300 -p operationcount=100 -p readproportion=1"
            + " -p updateproportion=0 -p fieldcount=2 -p fieldlength=20";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"farreach", "direct", "embedded", "raft"})
    void anEmptyDirectoryIsRefusedAndNothingIsMade(String binding) {
        CommandResult run = onData("run " + binding, "").exits(2);

        assertThat(run.err()).contains(data() + " holds no records", "run --load");
        assertThat(run.out()).isEmpty();
        assertThat(data()).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fieldcount=3                    | has 2 fields, not 3           | fieldcount=2
            fieldcount=1                    | has 2 fields, not 1           | fieldcount=2
            fieldlength=21                  | a field of 20 bytes, not 21   | fieldlength=20
            fieldnameprefix=column          | has the field field1          | fieldnameprefix=field
            fieldlengthdistribution=uniform | only fields of 20 bytes       | fieldlengthdistribution=constant
            recordcount=301                 | lacks 1 of 64 sampled records | recordcount=300
            insertorder=ordered             | lacks 64 of 64                | insertorder=hashed
            table=other                     | lacks 64 of 64                | table=usertable
            """)
    void otherRecordsAreRefusedWithWhatWasLoaded(String property, String finding, String loaded) {
        onData("load embedded", "").exits(0);

        assertThat(onData("run embedded", " -p " + property).exits(2).err())
                .contains(finding, "last loaded with " + loaded + ".");
        onData("run embedded", "").exits(0);
    }

    @Test
    void aRackIsAskedThroughItsSwitchAndStoppedAgain() {
        onData("load nocache", " -p servers=2").exits(0);

        assertThat(onData("run farreach", " -p servers=2 -p fieldlength=9")
                        .exits(2)
                        .err())
                .contains("another shape");
        assertThat(onData("run farreach", " -p servers=2").exits(0).out()).contains("[READ], Return=OK, 100");
    }

    @Test
    void aLoadInPartsServesEachPartAtOnceAndTheWholeOnceAllAreThere() {
        onData("load embedded", " -p client.count=3 -p client.index=0").exits(0);
        onData("load embedded", " -p insertstart=200 -p insertcount=100").exits(0);

        onData("run embedded", " -p insertstart=200 -p insertcount=100").exits(0);
        assertThat(onData("run embedded", "").exits(2).err()).contains("lacks 21 of 64");

        onData("load embedded", " -p client.count=3 -p client.index=1").exits(0);
        onData("run embedded", "").exits(0);
        onData("run embedded", " -p recordcount=50").exits(0);
    }

    @Test
    void lengthsThatVaryAreTheirOwnShape() {
        onData("run embedded --load", " -p fieldlengthdistribution=zipfian").exits(0);

        onData("run embedded", " -p fieldlengthdistribution=zipfian").exits(0);
        assertThat(onData("run embedded", "").exits(2).err()).contains("fieldlengthdistribution=zipfian");
    }

    @Test
    void aWorkloadThatOnlyWritesNeedsNoRecords() {
        onData("run embedded", " -p readproportion=0 -p updateproportion=1").exits(0);

        onData("run embedded", "").exits(2);
    }

    @Test
    void aWorkloadThatDeletesRunsAgainOnWhatItLeft() {
        String deletes = " -p deleteproportion=1 -p updateproportion=1 -p operationcount=600 -p seed=1";
        onData("run embedded", deletes).exits(2);
        onData("load embedded", "").exits(0);

        onData("run embedded", deletes).exits(0);
        onData("run embedded", deletes).exits(0);
        onData("run embedded", "").exits(2);
    }

    @Test
    void aTraceNeedsOnlyTheRecordsThatItReadsBeforeItWritesThem() throws IOException {
        Path own = Files.writeString(directory.resolve("own"), "0,a,1,5,1,set,0\n0,a,1,5,1,get,0\n0,b,1,0,1,get,0\n");
        Path needy = Files.writeString(directory.resolve("needy"), "0,c,1,5,1,get,0\n");
        String words = " embedded -p datadir={} -p trace={}";

        ycsb("run" + words, data(), own).exits(0);
        assertThat(ycsb("run" + words, data(), needy).exits(2).err()).contains("lacks 1 of 1");
        ycsb("load" + words, data(), needy).exits(0);
        ycsb("run" + words, data(), needy).exits(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "load", "load --fresh"})
    void anotherProgramsDatabaseIsRefusedAndLeftAsItWas(String command) throws IOException, RocksDBException {
        // Loads the native library.
        ycsb("load rocksdb -p recordcount=1 -p rocksdb.dir={}", directory.resolve("ours"))
                .exits(0);
        try (Options options = new Options().setCreateIfMissing(true);
                RocksDB theirs = RocksDB.open(options, data().toString())) {
            theirs.put(new byte[] {'k'}, new byte[] {'v'});
        }
        List<Path> before = files();

        assertThat(ycsb(command + " rocksdb -p rocksdb.dir={}" + READS, data())
                        .exits(2)
                        .err())
                .contains("is itself a RocksDB database");
        assertThat(files()).isEqualTo(before);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(data())) {
            return files.sorted().toList();
        }
    }

    private CommandResult onData(String command, String more) {
        return ycsb(command + READS + more + " -p datadir={}", data());
    }

    private Path data() {
        return directory.resolve("data");
    }
}
