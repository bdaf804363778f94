package io.reachbench.server.datadir;

import io.reachbench.net.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Forcing a file does not force its name. That takes a force of the directory, after each create, rename or delete. */
public final class Directories {
    private Directories() {}

    public static void force(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        } catch (AccessDeniedException e) {
            // Windows cannot open a directory, and nor can a user who may enter it but not list it.
        }
    }

    /** Makes the directory and those above it that are missing, so that all of them survive a power loss. */
    public static void create(Path directory) throws IOException {
        Path parent = directory.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            create(parent);
            Files.createDirectories(directory);
            force(parent);
        }
    }

    /** The same for a directory of records, which the machine's other users must not read. It may exist. */
    public static void createPrivate(Path directory) throws IOException {
        Path parent = directory.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            create(parent);
            PrivateFiles.createDirectory(directory);
            force(parent);
        }
        try {
            PrivateFiles.closeToOthers(directory);
        } catch (FileSystemException e) {
            // It is another user's, who chose to share it, or its file system has no permissions.
        }
    }
}
