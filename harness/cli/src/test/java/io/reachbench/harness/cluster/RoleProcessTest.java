package io.reachbench.harness.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.io.TempDir;

class RoleProcessTest {
    @TempDir
    Path folder;

    /** The system frees a process's memory before it closes its files, so a large heap leaves time to catch it between. */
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
