package io.reachbench.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExitStatusFileTest {
    @TempDir
    Path folder;

    @Test
    void theStatusOutlastsTheProgramAndItsErrorsAreKept() {
        ExitStatusFile file = new ExitStatusFile(folder.resolve("a status"));
        assertThat(file.await()).isEmpty();
        ProcessBuilder command = file.recording(new ProcessBuilder("sh", "-c", "echo failed >&2; exit 7"));
        assertThat(ChildProcess.run("sh", command, Duration.ofMinutes(1)))
                .isEqualTo(new ChildProcess.Result(7, "failed"));
        assertThat(file.await()).contains(7);
    }

    @Test
    void aSignalToTheProgramIsRecordedWithoutAWord() {
        ExitStatusFile file = new ExitStatusFile(folder.resolve("status"));
        try (ChildProcess shell = ChildProcess.start(
                "sleep", ChildProcess.detached(file.recording(new ProcessBuilder("sleep", "600"))))) {
            ProcessHandle program = ExitStatusFile.programOf(shell);
            assertThat(program.parent()).contains(shell.handle());
            program.destroyForcibly();
            assertThat(shell.exitStatus()).isEqualTo(137);
            assertThat(file.await()).contains(137);
            assertThat(shell.output()).isEmpty();
        }
    }
}
