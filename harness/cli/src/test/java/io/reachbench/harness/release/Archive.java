package io.reachbench.harness.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The release archive, unpacked into a folder whose name has spaces. */
record Archive(Path home) {
    /** What a program printed. */
    record Ended(int status, String out, String err) {
        Ended exits(int expected) {
            assertThat(status).as("exit status, after:%n%s%s", out, err).isEqualTo(expected);
            return this;
        }
    }

    static Archive unpackIn(Path folder) throws IOException {
        Path archive = Path.of(System.getProperty("reachbench.archive"));
        Path home = Files.createDirectories(folder.resolve("Reach Bench"));
        run(folder, List.of("tar", "xzf", archive.toString(), "--strip-components=1", "-C", home.toString()))
                .exits(0);
        return new Archive(home);
    }

    Path launcher() {
        return home.resolve("bin/ycsb");
    }

    static Ended run(Path directory, List<String> command) throws IOException {
        Path out = Files.createTempFile(directory, "out", ".txt");
        Path err = Files.createTempFile(directory, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        int status = builder.start().onExit().join().exitValue();
        return new Ended(status, Files.readString(out), Files.readString(err));
    }
}
