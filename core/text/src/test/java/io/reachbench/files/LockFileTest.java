package io.reachbench.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockFileTest {
    @TempDir
    Path folder;

    @Test
    void aFailedSecondAttemptInThisProcessStillKeepsOthersOut() throws IOException {
        Path file = folder.resolve("lock");
        try (LockFile held = LockFile.tryLock(file).orElseThrow()) {
            assertThat(LockFile.tryLock(folder.resolve("./lock"))).isEmpty();
            assertThat(tryInAnotherProcess(file)).endsWith("false");
        }
        assertThat(tryInAnotherProcess(file)).endsWith("true");
    }

    public static void main(String[] args) throws IOException {
        System.out.println(LockFile.tryLock(Path.of(args[0])).isPresent());
    }

    private static String tryInAnotherProcess(Path file) {
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                LockFileTest.class.getName(),
                file.toString());
        return ChildProcess.run("java", java, Duration.ofMinutes(1)).output();
    }

    @Test
    void aDeletedOneCanBeTakenAgain() throws IOException {
        Path file = folder.resolve("lock");
        LockFile.tryLock(file).orElseThrow().delete();
        assertThat(file).doesNotExist();
        assertThat(LockFile.tryLock(file)).isPresent().hasValueSatisfying(LockFile::close);
    }
}
