package io.reachbench.harness.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.harness.cli.Cli;
import io.reachbench.harness.cli.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell and YCSB's own client, as processes, against a real rack. */
class InteropTest {
    @TempDir
    Path folder;

    @Test
    void theShellKeepsItsDataAndReportsMistakes() throws Exception {
        assertThat(shell("insert a x=1 y=b=c\r\n\ninsert b x=2\nupdate a x=3\ndelete b\ntable t\nread a\n", 0))
                .contains("> Return result: OK", "> Using table \"t\"", "> Return code: NOT_FOUND");
        assertThat(shell("read a y\nscan a 9\ninsert k novalue\nscan a many\nfrob\nquit\nread a\n", 1))
                .containsOnlyOnce("Return code")
                .containsSubsequence("Return code: OK\ny=b=c\n", "Result: OK\n---", "Record 0\n", "x=3\n")
                .doesNotContain("Record 1")
                .contains("syntax is \"insert keyname", "syntax is \"scan keyname", "unknown command \"frob\"");
    }

    @Test
    void anIdleSessionIsPolledByTheThreadThatOpenedIt() throws InterruptedException {
        CountDownLatch polls = new CountDownLatch(3);
        Deployment deployment = (thread, window) -> new Session() {
            final Thread opener = Thread.currentThread();

            @Override
            public void submit(Operation operation) {
                throw new RunFailedException("the switch is gone");
            }

            @Override
            public void poll(long maxWaitNanos) {
                assertThat(Thread.currentThread()).isSameAs(opener);
                polls.countDown();
            }

            @Override
            public void close() {}
        };
        try (BlockingClient caller = new BlockingClient(deployment, 0)) {
            assertThat(polls.await(1, TimeUnit.MINUTES)).isTrue();
            assertThatThrownBy(caller::call).hasMessage("the switch is gone");
            assertThatThrownBy(caller::call).hasMessage("the switch is gone");
        }
    }

    @Tag("slow")
    @Test
    void ycsbsOwnClientLoadsAndReadsBackARack() throws Exception {
        assertThat(stockYcsb("-load")).contains("[INSERT], Return=OK, 300");
        assertThat(stockYcsb("-t"))
                .contains("[READ], Return=OK", "[UPDATE], Return=OK", "[SCAN], Return=OK", "[VERIFY], Return=OK")
                .doesNotContain("FAILED", "NOT_FOUND", "UNEXPECTED_STATE", "Exception");
    }

    @Test
    void ycsbsOwnClientIsRefusedARunThatCouldFindNoRecords() {
        Properties properties = new Properties();
        properties.putAll(Map.of("engine", "memory", "dotransactions", "true", "recordcount", "10"));
        assertThatThrownBy(() -> new SharedDeployment().join(properties))
                .hasMessageContainingAll("engine=memory keeps nothing on disk", "reachbench.cluster");
    }

    private String shell(String input, int status) throws IOException {
        return Cli.process("shell farreach -p servers=2 -p cache.size=8")
                .in(folder)
                .input(Files.writeString(folder.resolve("input"), input))
                .run()
                .exits(status)
                .printed();
    }

    private String stockYcsb(String phase) throws Exception {
        Files.writeString(folder.resolve("workload"), """
                workload=site.ycsb.workloads.CoreWorkload
                recordcount=300
                operationcount=600
                fieldcount=1
                dataintegrity=true
                readproportion=0.5
                updateproportion=0.4
                scanproportion=0.1
                servers=2
                cache.size=50
                """);
        List<String> arguments = Cli.arguments("{} -db {} -P workload -threads 3", phase, ReachBenchDB.class.getName());
        return Launch.ofMain(site.ycsb.Client.class, arguments)
                .in(folder)
                .run()
                .exits(0)
                .printed();
    }
}
