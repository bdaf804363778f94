package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static io.reachbench.harness.cli.SavedFiles.results;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Binding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import site.ycsb.DB;

/** Command lines, files and habits of bindings that work with YCSB itself. */
class AsStockYcsbTest {
    /** Behaves as an SQL table does: no second insert, no update of an absent row, and only the named columns. */
    private static final String TABLE = """
            import java.nio.file.*;
            import java.util.*;
            import java.util.concurrent.*;
            import site.ycsb.*;
            import site.ycsb.measurements.Measurements;
            public class Table extends DB {
                static final ConcurrentSkipListMap<String, Map<String, String>> ROWS = new ConcurrentSkipListMap<>();
                static final Object LOCK = new Object();
                static Measurements measurements;
                void pause(String when) {
                    String millis = getProperties().getProperty(when);
                    if (millis == null) return;
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                        if (getProperties().containsKey("hook")) synchronized (LOCK) {}
                    }));
                    synchronized (LOCK) {
                        if (getProperties().containsKey("hook")) System.err.println("in " + when);
                        try { Thread.sleep(Long.parseLong(millis)); } catch (InterruptedException e) {}
                    }
                }
                void note(String file, String line) {
                    String path = getProperties().getProperty(file);
                    try {
                        if (path != null) Files.writeString(Path.of(path), line + "\\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                    } catch (java.io.IOException e) { throw new RuntimeException(e); }
                }
                public void init() {
                    if (measurements == null) measurements = Measurements.getMeasurements();
                    note("seen", getClass().getName() + " " + new TreeMap<>(getProperties()));
                    pause("init");
                }
                public void cleanup() {
                    note("keys", String.join("\\n", ROWS.keySet()));
                    pause("cleanup");
                }
                static void copy(Map<String, String> row, Set<String> fields, Map<String, ByteIterator> into) {
                    if (fields != null) fields.forEach(name -> into.put(name, new StringByteIterator(row.get(name))));
                }
                public Status read(String t, String key, Set<String> fields, Map<String, ByteIterator> into) {
                    if (!ROWS.containsKey(key)) return Status.NOT_FOUND;
                    copy(ROWS.get(key), fields, into);
                    measurements.measure("DECODE", 7);
                    measurements.measure("READ", 9);
                    return Status.OK;
                }
                public Status scan(String t, String key, int n, Set<String> fields, Vector<HashMap<String, ByteIterator>> into) {
                    for (Map<String, String> row : ROWS.tailMap(key).values()) {
                        if (into.size() == n) break;
                        into.add(new HashMap<>());
                        copy(row, fields, into.lastElement());
                    }
                    return Status.OK;
                }
                public Status insert(String t, String key, Map<String, ByteIterator> values) {
                    measurements.measure("ENCODE", 5);
                    Map<String, String> row = new ConcurrentHashMap<>(StringByteIterator.getStringMap(values));
                    return ROWS.putIfAbsent(key, row) == null ? Status.OK : Status.ERROR;
                }
                public Status update(String t, String key, Map<String, ByteIterator> values) {
                    if (!ROWS.containsKey(key)) return Status.UNEXPECTED_STATE;
                    ROWS.get(key).putAll(StringByteIterator.getStringMap(values));
                    return Status.OK;
                }
                public Status delete(String t, String key) {
                    return ROWS.remove(key) == null ? Status.UNEXPECTED_STATE : Status.OK;
                }
            }
            """;

    private static final String READS =
            " -p recordcount=100 -p operationcount=50 -p updateproportion=0 -p readproportion=1";
    private static final String NEVER = "600000";

    @TempDir
    static Path lib;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile() throws IOException {
        Javac.compile(TABLE, lib, DB.class);
        Javac.compile("public class Other extends Table {}", lib, DB.class);
        for (String name : List.of("rocksdb.RocksDBClient", "hbase2.HBaseClient2")) {
            String[] parts = name.split("\\.", -1);
            Javac.compile(
                    "package site.ycsb.db." + parts[0] + "; public class " + parts[1]
                            + " extends site.ycsb.BasicDB { public void init() {} public void cleanup() {} }",
                    lib,
                    DB.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"readproportion", "scanproportion", "readmodifywriteproportion"})
    void dataIntegrityAsksForTheFieldsByName(String action) {
        CommandResult run = ycsb(
                "run Table -db Table -cp {} --load -p dataintegrity=true" + READS + " -p readproportion=0 -p " + action
                        + "=1",
                lib);
        assertThat(run.exits(0).out()).contains("[VERIFY], Return=OK, 50");
    }

    @Test
    void aTracesWritesStoreTheirRecords() throws IOException {
        Path trace = Files.write(
                folder.resolve("trace"),
                List.of(
                        "0,a,1,10,1,set,0",
                        "0,a,1,10,1,set,0",
                        "0,b,1,10,1,add,0",
                        "0,c,1,10,1,cas,0",
                        "0,c,1,0,1,delete,0",
                        "0,d,1,0,1,delete,0",
                        "0,b,1,10,1,get,0"));
        Path keys = folder.resolve("keys");
        assertThat(ycsb("run -db Table -cp {} -p trace={} -p keys={}", lib, trace, keys)
                        .exits(0)
                        .out())
                .contains("[UPDATE], Return=OK, 4", "[READ], Return=OK, 1", "[DELETE], Return=NOT_FOUND, 1")
                .doesNotContain("[INSERT]");
        assertThat(Files.readAllLines(keys)).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource({"10, '', 20", "50, '', 20", "10, ' -p insertcount=4', 4"})
    void aLoadStoresRecordcountRecordsFromInsertstart(int first, String more, int count) throws IOException {
        Path keys = folder.resolve("keys");
        ycsb(
                        "load -db Table -cp {} -p keys={} -p recordcount=20 -p insertorder=ordered -p insertstart="
                                + first + more,
                        lib,
                        keys)
                .exits(0);
        assertThat(Files.readAllLines(keys))
                .isEqualTo(IntStream.range(first, first + count)
                        .mapToObj(n -> "user" + n)
                        .toList());
    }

    @Test
    void aFileWithoutAMixLoadsButDoesNotRun() {
        String options = " null -p recordcount=10 -p readproportion=0 -p updateproportion=0";
        assertThat(ycsb("load" + options).exits(0).out()).contains("[INSERT], Return=OK, 10");
        Path out = folder.resolve("out");
        assertThat(ycsb("run" + options + " --out {}", out).exits(2).err()).contains("nothing to run");
        assertThat(out).doesNotExist();
    }

    @Test
    void theWorkloadMayBeCalledCore() {
        assertThat(ycsb("run null -p workload=core" + READS).exits(0).out()).contains("[READ], Return=OK, 50");
    }

    @ParameterizedTest
    @CsvSource({
        "-cp {} load -db Table, Table, INSERT",
        "-cp {} load -cp . -db Table, Table, INSERT",
        "-load -db Table -cp {}, Table, INSERT",
        "-cp {} -db Table -load, Table, INSERT",
        "-db Table -t --load -cp {}, Table, READ",
        "run -db Table -t --load -cp {}, Table, READ",
        "load -db Table -t -cp {}, Table, INSERT",
        "load -p db=Table -cp {}, Table, INSERT",
        "load null -p db=Table -cp {}, Table, INSERT",
        "load -db Other -p db=Table -cp {}, Other, INSERT",
        "load hbase2 -cp {}, site.ycsb.db.hbase2.HBaseClient2, INSERT",
        "load rocksdb -cp {}, site.ycsb.db.rocksdb.RocksDBClient, INSERT"
    })
    void ycsbsCommandLinesChooseThePhaseAndTheClass(String command, String className, String section) {
        CommandResult run =
                ycsb(command + READS + " -p datadir={}", lib, folder).exits(0);
        assertThat(run.err()).contains("class: " + className);
        assertThat(run.out()).contains("[" + section + "], Return=OK");
    }

    @Test
    void aFilesDbCountsOnlyWithoutAName() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "db=Table\nrecordcount=3\n");
        assertThat(ycsb("load -P {} -cp {}", file, lib).exits(0).err()).contains("class: Table");
        assertThat(ycsb("load null -P {} -cp {}", file, lib).exits(0).err()).doesNotContain("class: Table");
    }

    @Test
    void aBindingGetsThePhaseAndValuesThatJavaCanParse() throws IOException {
        Path seen = folder.resolve("seen");
        ycsb(
                        "run -db Table --load -cp {} -p seen={}" + READS
                                + " -p recordcount=1e3 -p readallfields=on -p insertorder=Ordered -target 1e6 -p own=1e3",
                        lib,
                        seen)
                .exits(0);
        List<String> phases = Files.readAllLines(seen);
        assertThat(phases).hasSize(2);
        assertThat(phases.get(0)).contains("dotransactions=false");
        assertThat(phases.get(1))
                .contains("dotransactions=true", "recordcount=1000,", "readallfields=true", "insertorder=ordered")
                .contains("target=1000000,", "own=1e3", "db=Table");
    }

    @Test
    void aBindingsOwnMeasurementsOfTheRunArePrinted() {
        assertThat(ycsb("run -db Table --load -cp {}" + READS, lib).exits(0).out())
                .contains(
                        "[DECODE], Operations, 50",
                        "[DECODE], AverageLatency(us), 7.0",
                        "[Binding-READ], Operations, 50")
                .containsOnlyOnce("[READ], Operations")
                .doesNotContain("ENCODE");
    }

    @Tag("slow")
    @Test
    void workPutOffUntilTheCloseCounts() throws IOException {
        CommandResult load = ycsb("load -db Table -cp {} -p recordcount=100 -p cleanup=2000 --out {}", lib, folder)
                .exits(0);

        assertThat(load.row("[OVERALL], RunTime(ms)")).isGreaterThanOrEqualTo(2000);
        assertThat(folder.resolve("results.json")).content().doesNotContain("had not closed");
        assertThat(folder.resolve("earlier")).doesNotExist();
        assertThat(load.row("[OVERALL], Throughput(ops/sec)")).isBetween(1.0, 50.0);
        assertThat(results(folder).requiredAt("/runs/0/throughput").asDouble()).isBetween(1.0, 50.0);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"init, cannot open a session", "cleanup, did not close cleanly"})
    void giveupEndsACallThatNeverReturns(String call, String message) throws Exception {
        String command = "load -db Table -cp " + lib + " -p recordcount=9 -p giveup=5s -p hook=1 --out saved -p " + call
                + "=" + NEVER;
        try (RunningCommand running = Cli.process(command).in(folder).start()) {
            running.awaitPrinted("in " + call);
            CommandResult load = running.finishWithin(Duration.ofSeconds(30)).exits(1);
            assertThat(load.err()).contains(message, "giveup");
            if (call.equals("cleanup")) {
                assertThat(load.out()).contains("[INSERT], Return=OK, 9");
                assertThat(folder.resolve("saved/results.json")).exists();
            }
        }
    }

    @Tag("slow")
    @Test
    void whatWasMeasuredIsSavedWhileTheBindingCloses() throws Exception {
        String command = "load -db Table -cp " + lib
                + " -p recordcount=9 -p giveup=0 --out saved -p exportfile=rows -p cleanup=" + NEVER;
        Path results = folder.resolve("saved/results.json");
        try (RunningCommand running = Cli.process(command).in(folder).start()) {
            running.awaitPrinted("Measured so far: 9 operations");
            Polling.await().until(() -> Files.exists(results));
        }
        assertThat(folder.resolve("rows")).content().contains("[INSERT], Return=OK, 9", "[OVERALL], Incomplete, 1");
        assertThat(results).content().contains("had not closed");
    }

    /** The wait is far longer than the promise, for a loaded machine, and far shorter than {@code giveup}. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"load, init", "load, cleanup", "shell, init"})
    void aSignalEndsACallThatNeverReturns(String verb, String call) throws Exception {
        String command =
                verb + " -db Table -cp " + lib + " -p recordcount=9 -p giveup=0 -p hook=1 -p " + call + "=" + NEVER;
        try (RunningCommand running = Cli.process(command).in(folder).start()) {
            running.awaitPrinted("in " + call);
            running.signal("TERM");
            CommandResult ended = running.finishWithin(Duration.ofSeconds(20));
            assertThat(ended.status()).isNotZero();
            assertThat(ended.err()).contains("had not returned 3 s after the signal");
            assertThat(ended.out().contains("[INSERT], Return=OK, 9")).isEqualTo(call.equals("cleanup"));
        }
    }

    @Tag("slow")
    @Test
    void giveupEndsADeploymentThatNeverCloses() throws IOException {
        Javac.compile("""
                import io.reachbench.api.*;
                public class Stuck implements Binding, Deployment {
                    public String name() { return "stuck"; }
                    public String summary() { return ""; }
                    public Deployment deploy(Settings s, Dataset d, java.util.function.Consumer<String> w) { return this; }
                    public Session connect(int thread, int window) {
                        return new BlockingSession() { protected Status execute(Operation o) { return Status.OK; } };
                    }
                    public void close() { java.util.concurrent.locks.LockSupport.parkNanos(20_000_000_000L); }
                }
                """, folder, Binding.class);
        Files.writeString(
                Files.createDirectories(folder.resolve("META-INF/services")).resolve(Binding.class.getName()), "Stuck");
        CommandResult load =
                ycsb("load stuck -cp {} -p recordcount=9 -p giveup=5s", folder).exits(1);
        assertThat(load.out()).contains("[INSERT], Return=OK, 9");
        assertThat(load.err()).contains("did not stop cleanly", "giveup");
    }

    @Test
    void aScanThatIsPassedOnInPartsIsCheckedWhole() {
        CommandResult run = ycsb(
                "run -db Table -cp {} --load -p dataintegrity=true -p recordcount=3000 -p operationcount=3 -p fieldlength=400"
                        + " -p readproportion=0 -p updateproportion=0 -p scanproportion=1 -p insertorder=ordered"
                        + " -p requestdistribution=sequential -p minscanlength=3000 -p maxscanlength=3000 -p window=64",
                lib);
        assertThat(run.exits(0).out()).contains("[VERIFY], Return=OK, 3");
    }
}
