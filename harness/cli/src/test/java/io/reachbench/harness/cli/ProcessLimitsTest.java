package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs that are too large for the store, the heap or the open files. */
class ProcessLimitsTest {
    private static final String SCANS = " -p readproportion=0 -p updateproportion=0 -p scanproportion=1"
            + " -p insertorder=ordered -p requestdistribution=sequential";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "load farreach -p fieldlength=2000000 | a record can have 20,000,094 bytes",
                "run direct -p fieldlength=2000000 -p fieldcount=1 | a record can have 2,000,000 bytes",
                "load raft -p fieldlength=200000 -p fieldlengthdistribution=uniform | a record can have",
                "compare nocache -p fieldlength=2000000 | a record can have",
                "sweep nocache --vary fieldlength=10,2000000 | fieldlength=2000000: a record can have",
                "load embedded -p zeropadding=300 | a key has 304 bytes",
                "load farreach -p window=65536 -threads 2 | switch.lanes=65536",
                "run nocache -p window=65536 -threads 2 | switch.lanes=65536",
                "compare nocache -p window=65536 -threads 2 | switch.lanes=65536",
                "sweep nocache --vary window=8,65536 -threads 2 | switch.lanes=65536",
                "load direct -p window=65536 -threads 256 -p recordcount=1e9 | outstanding operations need about",
                "load null -p window=65536 -threads 4096 | outstanding operations need about"
            })
    void whatCannotFitIsRefusedBeforeAnythingIsMade(String command, String message) {
        String[] words = command.split(" ", 3);
        CommandResult refused = ycsb(
                words[0] + " " + words[1] + " -p recordcount=9 -p operationcount=9 -p datadir={} --out {} " + words[2],
                folder.resolve("data"),
                folder.resolve("out"));
        assertThat(refused.exits(2).err()).contains(message);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"111401, 0", "111402, 2"})
    void theLargestRecordThatIsLetThroughIsStored(int fieldBytes, int status) {
        ycsb("load embedded -p engine=memory -p recordcount=1 -p datadir={} -p fieldlength=" + fieldBytes, folder)
                .exits(status);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"load nocache -p servers=128", "compare direct -p servers=128", "run direct -p servers=1 -threads 64"})
    void tooFewOpenFilesAreFoundBeforeAnythingIsMade(String command) throws Exception {
        CommandResult refused = Cli.process(command + " -p recordcount=99 -p operationcount=99")
                .ulimit("-n 256")
                .in(folder)
                .run();

        assertThat(refused.exits(2).err()).contains("open files, and the limit is 256", "ulimit -n");
        assertThat(folder).isEmptyDirectory();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"nocache", "embedded"})
    void longScansOnManyThreadsFitInTheHeap(String binding) throws Exception {
        String command =
                "run " + binding + " -p engine=memory -p servers=2 -p recordcount=20000 -p operationcount=16 -threads 8"
                        + " -p minscanlength=100000 -p maxscanlength=100000 -p drain=100s -p giveup=0" + SCANS;
        assertThat(withSmallHeap(command).run().exits(0).out()).contains("[SCAN], Return=OK, 16");
    }

    @ParameterizedTest
    @CsvSource({"-1, OK", "1, UNEXPECTED_STATE", "1999, UNEXPECTED_STATE"})
    void everyRowOfALongScanIsCheckedThoughFewAreKept(int corrupted, Status expected) {
        Map<String, byte[]> records = new TreeMap<>();
        Set<Row> rows = Collections.newSetFromMap(new IdentityHashMap<>());
        Cli store = Cli.with(FakeStore.answering(operation -> {
            if (operation.kind() == Operation.Kind.INSERT) {
                records.put(operation.key().toString(), operation.row().value(0).toArray());
                return Status.OK;
            }
            records.forEach((key, value) -> {
                Row row = operation.addResult();
                rows.add(row);
                row.key().set(key.getBytes(StandardCharsets.UTF_8));
                row.add("field0").set(value, 0, value.length - (operation.resultCount() - 1 == corrupted ? 1 : 0));
            });
            return Status.OK;
        }));
        CommandResult ran = store.run("run store --load -p dataintegrity=true -p fieldcount=1 -p recordcount=2000"
                + " -p operationcount=1 -p minscanlength=2000 -p maxscanlength=2000 -p window=1024" + SCANS);
        assertThat(ran.row("[SCAN], Return=" + expected)).isOne();
        assertThat(rows).hasSizeLessThan(200);
    }

    @Tag("slow")
    @Test
    void aSignalEndsLongScans() throws Exception {
        String command =
                "run nocache -p engine=memory -p servers=2 -p recordcount=20000 -threads 8 -s -p status.interval=1"
                        + " -p minscanlength=100000 -p maxscanlength=100000" + SCANS;
        try (RunningCommand running = withSmallHeap(command).start()) {
            running.awaitPrinted("[SCAN: Count=");
            running.signal("TERM");
            assertThat(running.finishWithin(Duration.ofSeconds(20)).exits(143).out())
                    .contains("[OVERALL], Interrupted, 1", "[SCAN], Return=OK");
        }
    }

    private Launch withSmallHeap(String command) {
        return Cli.process(command).jvmOption("-Xmx192m").ulimit("-n 1024").in(folder);
    }
}
