package io.reachbench.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reachbench.api.RunFailedException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildProcessTest {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    private static ProcessBuilder shell(String script) {
        return new ProcessBuilder("/bin/sh", "-c", script);
    }

    @Test
    void runReturnsTheStatusAndBothStreams() {
        ChildProcess.Result result = ChildProcess.run("sh", shell("cat; echo out; echo err >&2; exit 3"), LIMIT);
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.output().lines()).containsExactlyInAnyOrder("out", "err");
    }

    @Test
    void outputBeyondAMegabyteIsReadAndDropped() {
        ChildProcess.Result result = ChildProcess.run("sh", shell("head -c 5000000 /dev/zero | tr '\\0' x"), LIMIT);
        assertThat(result.status()).isZero();
        assertThat(result.output().length()).isEqualTo(1 << 20);
    }

    @Test
    void aMissingProgramIsNamed() {
        assertThatThrownBy(() -> ChildProcess.start("the tool", new ProcessBuilder("/no/such/program")))
                .isInstanceOf(RunFailedException.class)
                .hasMessageStartingWith("cannot start the tool: ");
    }

    @Test
    void aProgramThatPassesItsLimitIsAFailure() {
        assertThatThrownBy(() -> ChildProcess.run("sleep", shell("sleep 600"), Duration.ZERO))
                .hasMessage("sleep did not finish in 0 s");
    }

    @Test
    void closeKillsDescendantsToo() {
        ChildProcess child = ChildProcess.start("sh", shell("sleep 600 & echo $!; wait"));
        assertThat(child.awaitExit(LIMIT, () -> child.output().endsWith("\n"))).isFalse();
        ProcessHandle grandchild =
                ProcessHandle.of(Long.parseLong(child.output().strip())).orElseThrow();
        child.close();
        assertThat(child.isAlive()).isFalse();
        Awaitility.await().until(() -> grandchild.info().command().isEmpty());
    }

    @Test
    void everyLineIsDeliveredBeforeTheExitStatus() {
        List<String> out = new ArrayList<>();
        List<String> err = new ArrayList<>();
        ChildProcess child = ChildProcess.start("sh", shell("cat; echo done >&2"), out::add, err::add);
        assertThat(child.send("a\nb")).isTrue();
        child.closeInput();
        assertThat(child.exitStatus()).isZero();
        assertThat(out).containsExactly("a", "b");
        assertThat(err).containsExactly("done");
        assertThat(child.send("c")).isFalse();
    }

    @Test
    void outputThatIsAppendedToAFileLeavesOutWhatWasThere(@TempDir Path folder) throws IOException {
        File log = Files.writeString(folder.resolve("log"), "earlier\n").toFile();
        assertThat(ChildProcess.run(
                                "sh", shell("echo later").redirectOutput(ProcessBuilder.Redirect.appendTo(log)), LIMIT)
                        .output())
                .isEqualTo("later");
    }
}
