package io.reachbench.harness.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.process.ChildProcess;
import io.reachbench.process.ExitStatusFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoleProcessTest {
    @TempDir
    Path folder;

    /** The system frees a process's memory before it closes its files, so a large heap leaves time to catch it between. */
    @Tag("slow")
    @RepeatedTest(3)
    void aKilledProcessHasReleasedItsLocks() throws IOException {
        Path lock = folder.resolve("lock");
        Process holder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms512m",
                        "-Xmx512m",
                        "-XX:+AlwaysPreTouch",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        lock.toString())
                .start();
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("locked");
            RoleProcess role = new RoleProcess(
                    "server",
                    List.of(0),
                    0,
                    holder.pid(),
                    holder.info().startInstant().orElseThrow(),
                    folder.resolve("log"),
                    Optional.empty());
            try (FileChannel file = FileChannel.open(lock, StandardOpenOption.WRITE)) {
                assertThat(file.tryLock()).isNull();
                role.kill();
                assertThat(file.tryLock()).isNotNull();
            }
        } finally {
            holder.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource({"143, true", "1, false"})
    void aCleanStopIsKnownFromTheExitStatusWhateverTheLogSays(int status, boolean clean) {
        Path log = folder.resolve("server-0.log");
        String script = "trap 'echo " + (clean ? "noise" : "0 stopped") + "; exit " + status
                + "' TERM; echo ready; while :; do sleep 0.05; done";
        ProcessBuilder command = new ProcessBuilder("sh", "-c", script).redirectOutput(log.toFile());
        try (ChildProcess shell =
                ChildProcess.start("a role", new ExitStatusFile(Path.of(log + ".status")).recording(command))) {
            shell.awaitExit(Duration.ofMinutes(1), () -> shell.output().contains("ready"));
            ProcessHandle program = ExitStatusFile.programOf(shell);
            RoleProcess role = new RoleProcess(
                    "server",
                    List.of(0),
                    0,
                    program.pid(),
                    program.info().startInstant().orElseThrow(),
                    log,
                    Optional.empty());
            assertThat(role.stop(Duration.ofMinutes(1))).isTrue();
            assertThat(role.stoppedCleanly()).isEqualTo(clean);
            assertThat(role.describeExit()).isEqualTo("ended with status " + status + ". See " + log);
        }
    }

    /** Holds a lock until its input ends. */
    static final class Holder {
        private Holder() {}

        public static void main(String[] arguments) throws IOException {
            try (FileChannel file =
                    FileChannel.open(Path.of(arguments[0]), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                System.out.println(file.lock().isValid() ? "locked" : "not locked");
                System.in.readAllBytes();
            }
        }
    }
}
