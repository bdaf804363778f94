package io.reachbench.harness.config;

import io.reachbench.api.RunFailedException;
import io.reachbench.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The commit that this copy was built from. The launcher rebuilds after any change, so the work tree tells. */
final class BuildCommit {
    /** Null where Git cannot tell. It ends in "-dirty" if tracked files have been changed. */
    static final @Nullable String CURRENT = find(Installation.home());

    private BuildCommit() {}

    /** A release archive has it in a file, which is empty if it was built without Git. */
    private static @Nullable String find(Path home) {
        try {
            String recorded = Files.readString(home.resolve("lib/commit")).strip();
            return recorded.isEmpty() ? null : recorded;
        } catch (IOException notARelease) {
            return fromGit(home);
        }
    }

    private static @Nullable String fromGit(Path home) {
        // Without this, a copy unpacked inside another repository would report that one's commit.
        if (!Files.exists(home.resolve(".git"))) {
            return null;
        }
        ProcessBuilder git = new ProcessBuilder("git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*")
                .directory(home.toAbsolutePath().toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        try {
            ChildProcess.Result result = ChildProcess.run("git", git, Duration.ofSeconds(5));
            return result.status() == 0 ? result.output() : null;
        } catch (RunFailedException noGit) {
            return null;
        }
    }
}
