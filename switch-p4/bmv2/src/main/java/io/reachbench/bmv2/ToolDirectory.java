package io.reachbench.bmv2;

import io.reachbench.api.RunFailedException;
import io.reachbench.files.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private directory for the files that a tool reads and writes as it starts. */
final class ToolDirectory implements AutoCloseable {
    private final Path directory;

    ToolDirectory() throws IOException {
        directory = Files.createTempDirectory("reachbench-bmv2-").toAbsolutePath();
    }

    Path directory() {
        return directory;
    }

    void write(String name, String text) throws IOException {
        Files.writeString(directory.resolve(name), text);
    }

    static RunFailedException failure(IOException cause) {
        return new RunFailedException("cannot use a temporary directory for BMv2's files: " + cause, cause);
    }

    @Override
    public void close() throws IOException {
        Directories.deleteTree(directory);
    }
}
