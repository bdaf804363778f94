package io.reachbench.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.luben.zstd.Zstd;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A command that fails because of its environment says so in one line, and does not exit with 0. */
class SurroundingsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load null -P workloads/workloada",
                "compare null -p operationcount=10 -p recordcount=10 -p warmup=0 --out {}",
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
        assertThat(Cli.with().runPrintingTo(closed, command, folder).exits(1).err())
                .containsOnlyOnce("standard output");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"run null -P workloads/workloada", "bench -l"})
    void aFullStandardOutputIsNoticed(String command) throws Exception {
        File full = new File("/dev/full");
        assumeTrue(full.exists(), "this system has no /dev/full");
        assertEnds(Cli.process(command).output(Redirect.to(full)), 1, "standard output");
    }

    @Tag("slow")
    @Test
    void exportingToStandardOutputKeepsWhatItsFileHad() throws Exception {
        Path log = Files.writeString(folder.resolve("all.log"), "earlier rows\n");
        Launch run = Cli.process("run null -P workloads/workloada -p exportfile=/dev/stdout");

        assertEnds(run.output(Redirect.appendTo(log.toFile())), 0, "running");

        assertThat(log).content().startsWith("earlier rows\n").contains("[OVERALL]");
    }

    @Tag("slow")
    @Test
    void zstdThatCannotBeLoadedIsExplained() throws Exception {
        Path trace = Files.write(folder.resolve("t.zst"), Zstd.compress("0,k,1,10,1,set,0\n".getBytes(UTF_8)));
        assertEnds(
                Cli.process("run null -p trace={}", trace).jvmOption("-DZstdTempFolder=" + trace),
                2,
                "a directory that allows execution");
    }

    @Tag("slow")
    @Test
    void resultsThatTheHeapCannotHoldAreRefusedAtOnce() throws Exception {
        Files.writeString(
                folder.resolve("results.json"),
                "{\"schema\": 1, \"runs\": [{\"binding\": \"a\", \"mode\": \"b\", \"serverOps\": ["
                        + "1.5, ".repeat(3_000_000) + "1]}]}");
        assertEnds(Cli.process("report {}", folder).jvmOption("-Xmx48m"), 2, "needs a heap of 114 MB");
    }

    private static void assertEnds(Launch command, int status, String cause) {
        assertThat(command.run().exits(status).err()).contains(cause).doesNotContain("\tat ");
    }
}
