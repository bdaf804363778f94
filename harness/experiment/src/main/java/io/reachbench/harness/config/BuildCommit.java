package io.reachbench.harness.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The commit that this copy was built from. The launcher rebuilds after any change, so the work tree tells. */
final class BuildCommit {
    /** Null where Git cannot tell. It ends in "-dirty" if tracked files have been changed. */
    static final @Nullable String CURRENT = find(Installation.home());

    private static final int PATIENCE_SECONDS = 5;

    private BuildCommit() {}

    /** A release archive has it in a file, which is empty if it was built without Git. */
    private static @Nullable String find(Path home) {
        try {
            String recorded = Files.readString(home.resolve("lib/commit")).strip();
            return recorded.isEmpty() ? null : recorded;
        } catch (IOException notARelease) {
            return ask(home);
        }
    }

    private static @Nullable String ask(Path home) {
        // Without this, a copy unpacked inside another repository would report that one's commit.
        if (!Files.exists(home.resolve(".git"))) {
            return null;
        }
        try {
            Process git = new ProcessBuilder("git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*")
                    .directory(home.toAbsolutePath().toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                return git.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS) && git.exitValue() == 0
                        ? new String(git.getInputStream().readAllBytes(), UTF_8).strip()
                        : null;
            } finally {
                git.destroy();
            }
        } catch (IOException e) {
            return null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }
}
