package io.reachbench.harness.release;

import io.reachbench.harness.cli.CommandResult;
import io.reachbench.harness.cli.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The release archive, unpacked into a folder whose name has spaces. */
record Archive(Path home) {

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

    static CommandResult run(Path directory, List<String> command) {
        return Launch.of(command)
                .in(directory)
                .environment("JAVA_HOME", System.getProperty("java.home"))
                .run();
    }
}
