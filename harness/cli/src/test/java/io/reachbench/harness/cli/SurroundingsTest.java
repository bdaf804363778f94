package io.reachbench.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.luben.zstd.Zstd;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Installation;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A command that the machine lets down says so in one line, and does not exit with 0. */
class SurroundingsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load null -P workloads/workloada",
                "compare null -p operationcount=10 -p recordcount=10 -p warmup=0 --out @",
                "sweep null --vary fieldlength=8,16 --dry-run",
                "properties",
                "classpath",
                "completion",
                "p4 check nocache.p4",
                "--version",
                "run --help"
            })
    void outputThatIsLostFailsAnyCommand(String command) throws IOException {
        Writer closed = Writer.nullWriter();
        closed.close();
        StringWriter err = new StringWriter();
        int status = new Ycsb(Catalog.installed(), new Interruption(), new PrintWriter(closed), new PrintWriter(err))
                .execute(command.replace("@", folder.toString()).split(" ", -1));
        assertThat(status).as(err.toString()).isEqualTo(1);
        assertThat(err.toString()).containsOnlyOnce("standard output");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run null -P workloads/workloada", "bench -l"})
    void aFullStandardOutputIsNoticed(String command) throws Exception {
        File full = new File("/dev/full");
        assumeTrue(full.exists(), "this system has no /dev/full");
        assertEnds(Installation.child(List.of(command.split(" ", -1))).redirectOutput(full), 1, "standard output");
    }

    @Test
    void exportingToStandardOutputKeepsWhatItsFileHad() throws Exception {
        Path log = Files.writeString(folder.resolve("all.log"), "earlier rows\n");
        ProcessBuilder run =
                Installation.child(List.of("run", "null", "-P", "workloads/workloada", "-p", "exportfile=/dev/stdout"));

        assertEnds(run.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())), 0, "running");

        assertThat(log).content().startsWith("earlier rows\n").contains("[OVERALL]");
    }

    @Test
    void zstdThatCannotBeLoadedIsExplained() throws Exception {
        Path trace = Files.write(folder.resolve("t.zst"), Zstd.compress("0,k,1,10,1,set,0\n".getBytes(UTF_8)));
        ProcessBuilder run = Installation.child(List.of("run", "null", "-p", "trace=" + trace));
        run.command().add(1, "-DZstdTempFolder=" + trace);
        assertEnds(run, 2, "a directory that allows execution");
    }

    @Test
    void resultsThatTheHeapCannotHoldAreRefusedAtOnce() throws Exception {
        Files.writeString(
                folder.resolve("results.json"),
                "{\"schema\": 1, \"runs\": [{\"binding\": \"a\", \"mode\": \"b\", \"serverOps\": ["
                        + "1.5, ".repeat(3_000_000) + "1]}]}");
        ProcessBuilder report = Installation.child(List.of("report", folder.toString()));
        report.command().add(report.command().indexOf(Ycsb.class.getName()), "-Xmx48m");
        assertEnds(report, 2, "needs a heap of 114 MB");
    }

    private static void assertEnds(ProcessBuilder command, int status, String cause) throws Exception {
        Process process = command.start();
        assertThat(process.getErrorStream()).asString(UTF_8).contains(cause).doesNotContain("\tat ");
        assertThat(process.waitFor()).isEqualTo(status);
    }
}
