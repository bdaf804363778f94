package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.interop.BlockingClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Client, switch, controller and servers are one process in a local run, so a kill takes them all. */
@Tag("slow")
class KilledCommandsTest {
    private static final int KILLS = 50;
    private static final int RECORDS = 600;

    /** About the length of a write's two lines in the log. */
    private static final int LOG_BYTES_PER_WRITE = 80;

    @TempDir
    Path directory;

    private final Random random = new Random(14);
    private Path log;
    private Map<String, String> properties;

    @BeforeEach
    void describeTheStore() throws IOException {
        log = Files.createFile(directory.resolve("writes"));
        properties = new HashMap<>(Map.of(
                "datadir",
                directory.resolve("data").toString(),
                "recordcount",
                "" + RECORDS,
                "fieldcount",
                "1",
                "fieldlength",
                "100",
                "servers",
                "2",
                "cache.size",
                "400",
                "requestdistribution",
                "zipfian",
                "readproportion",
                "0.2",
                "updateproportion",
                "0.8",
                "pin",
                "off"));
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void loadRunAndShellLoseNoAcknowledgedWriteWheneverTheyAreKilled() throws Exception {
        prepare(0, "load").run().exits(0);
        for (int kill = 1; kill <= KILLS; kill++) {
            String command = List.of("load", "run", "shell").get(kill % 3);
            long goal = Files.size(log)
                    + (long) LOG_BYTES_PER_WRITE * random.nextInt(1, command.equals("run") ? 5 * RECORDS : RECORDS);
            // Some die while they start, which includes replaying what the one before left.
            long deadline = System.nanoTime()
                    + TimeUnit.MILLISECONDS.toNanos(random.nextInt(5) == 0 ? random.nextInt(300, 1500) : 60_000);
            CommandResult killed =
                    killWhen(prepare(kill, command), () -> Files.size(log) >= goal || System.nanoTime() >= deadline);
            assertThat(killed.status())
                    .as("%s said %s", command, killed.printed())
                    .isIn(0, 137);
            if (random.nextInt(3) > 0 || kill == KILLS) {
                assertEveryAcknowledgedWriteIsFound("kill " + kill + ", of " + command);
            }
        }

        assertThat(Files.readAllLines(log))
                .filteredOn(line -> line.startsWith("absorbed"))
                .hasSizeGreaterThan(KILLS * 50);
        assertThat(directory.resolve("data/clients")).isDirectoryNotContaining("glob:**.records");
    }

    @Test
    void writesThatAFullDiskKeptFromTheServersAreThereOnceThereIsRoom() throws Exception {
        properties.putAll(Map.of(
                "servers",
                "1",
                "fieldlength",
                "2000",
                "fieldlengthdistribution",
                "uniform",
                "operationcount",
                "60000"));
        prepare(0, "load").run().exits(0);

        // No file may pass 20 MB, which the server's log soon does.
        CommandResult run =
                prepare(1, "run", "-p", "snapshot.period=0").ulimit("-f 40000").run();

        assertThat(run.exits(1).printed()).contains("have not reached the servers", "are kept in");
        assertEveryAcknowledgedWriteIsFound("the disk has room again");
    }

    @Test
    void anEngineThatKeepsNothingFailsTheRunIfItHasNoRoomForTheSlots() {
        CommandResult load = ycsb(
                "load farreach -p engine=memory -p memory.limit=1MB -p servers=1 -p recordcount=10000 -p fieldcount=1 -p datadir={}",
                directory.resolve("none"));

        assertThat(load.exits(1).err()).contains("memory.limit", "They end with this run");
        assertThat(directory.resolve("none")).doesNotExist();
    }

    @Test
    void aKilledRunsDirectoryCanBeMovedAndIsNeverReadWithoutItsClientsRecords() throws Exception {
        prepare(0, "load").run().exits(0);
        killARun(1);
        Path moved = Files.move(directory.resolve("data"), directory.resolve("moved"));
        properties.put("datadir", moved.toString());
        Path aside = Files.move(moved.resolve("clients"), directory.resolve("aside"));

        assertThat(runBriefly("direct", moved).exits(2).err()).contains("was not stopped in order", "shell nocache");
        assertThat(runBriefly("farreach", moved).exits(2).err())
                .contains("may lack acknowledged writes", "client.discard=true");

        Files.move(aside, moved.resolve("clients"));
        assertEveryAcknowledgedWriteIsFound("the move");
        runBriefly("direct", moved).exits(0);
    }

    @Test
    void recordsThatAreGoneCanBeGivenUpAndAFreshLoadRemovesTheFiles() throws Exception {
        Path data = directory.resolve("data");
        prepare(0, "load").run().exits(0);
        killARun(1);
        Files.move(data.resolve("clients"), directory.resolve("aside"));
        assertThat(runBriefly("farreach -p client.discard=true", data).exits(0).err())
                .contains("Gave up");

        killARun(2);
        ycsb("load nocache --fresh -p recordcount=1 -p servers=1 -p datadir={}", data)
                .exits(0);
        assertThat(data.resolve("clients")).doesNotExist();
    }

    private void killARun(int round) throws IOException {
        long goal = Files.size(log) + (long) LOG_BYTES_PER_WRITE * RECORDS;
        killWhen(prepare(round, "run"), () -> Files.size(log) >= goal).exits(137);
    }

    /**
     * Linux ends a killed process's write at a page boundary, so the log can end in half a line, which the next process would
     * continue. That half is dropped: its write had not been sent, or had not been reported as acknowledged.
     */
    private CommandResult killWhen(Launch command, Callable<Boolean> due) throws IOException {
        CommandResult killed;
        try (RunningCommand running = command.start()) {
            Polling.await().pollInterval(Duration.ofMillis(1)).until(() -> !running.isAlive() || due.call());
            killed = running.kill();
        }
        String text = Files.readString(log);
        Files.writeString(log, text.substring(0, text.lastIndexOf('\n') + 1));
        return killed;
    }

    private static CommandResult runBriefly(String binding, Path data) {
        return ycsb(
                "run " + binding
                        + " -p servers=2 -p recordcount={} -p fieldcount=1 -p operationcount=10 -p readproportion=1 -p updateproportion=0 -p datadir={}",
                RECORDS,
                data);
    }

    private Launch prepare(int round, String command, String... options) throws IOException {
        List<String> words = new ArrayList<>(List.of(log.toString(), "" + round * 1_000_000L, command, "farreach"));
        properties.forEach((name, value) -> words.addAll(List.of("-p", name + "=" + value)));
        words.addAll(List.of("-p", "snapshot.period=" + (random.nextBoolean() ? "10s" : "30ms")));
        if (command.equals("run")) {
            words.addAll(List.of("-threads", "2", "-p", "window=16", "-p", "maxexecutiontime=60"));
        }
        words.addAll(List.of(options));
        Path input = Files.write(
                directory.resolve("input"),
                IntStream.range(0, RECORDS)
                        .mapToObj(n -> "insert typed" + n % 5 + " field0=" + n)
                        .toList());
        return Launch.ofMain(WriteRecorder.class, words)
                .jvmOption(Launch.QUICK_START)
                .input(input);
    }

    /** A key may hold any write but one that was acknowledged before another acknowledged one began. */
    private void assertEveryAcknowledgedWriteIsFound(String when) throws IOException {
        Map<String, Integer> began = new HashMap<>();
        Map<String, Integer> acknowledged = new HashMap<>();
        Map<String, Integer> latestOfKey = new TreeMap<>();
        List<String> lines = Files.readAllLines(log);
        for (int at = 0; at < lines.size(); at++) {
            String write = lines.get(at).substring(lines.get(at).indexOf(' ') + 1);
            if (lines.get(at).startsWith("began")) {
                began.put(write, at);
            } else {
                acknowledged.put(write, at);
                latestOfKey.merge(write.substring(0, write.indexOf(' ')), began.get(write), Math::max);
            }
        }
        Settings settings = Settings.empty();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            settings = settings.with(property.getKey(), property.getValue());
        }
        try (Deployment store = Catalog.installed()
                        .binding("nocache")
                        .deploy(settings, new CoreWorkload(settings), warning -> {});
                BlockingClient client = new BlockingClient(store, 0)) {
            latestOfKey.forEach((key, latest) -> {
                client.prepare(Operation.Kind.READ, "usertable", key);
                Operation read = client.call();
                assertThat(read.status()).as("%s after %s", key, when).isEqualTo(Status.OK);
                String write = key + " "
                        + Long.parseLong(read.result(0).value(0).toString().substring(0, WriteRecorder.NUMBER_DIGITS));
                assertThat(began).containsKey(write);
                assertThat(acknowledged.getOrDefault(write, Integer.MAX_VALUE))
                        .as("%s after %s", write, when)
                        .isGreaterThan(latest);
            });
        }
    }
}
