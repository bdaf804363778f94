package io.reachbench.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Creates, forces, copies and deletes directories. */
public final class Directories {
    private Directories() {}

    /** Makes the names in a directory durable after a create, rename or delete. Forcing a file does not. */
    public static void force(Path directory) throws IOException {
        // An interrupted thread cannot use a channel.
        boolean interrupted = Thread.interrupted();
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        } catch (AccessDeniedException e) {
            // Windows cannot open a directory, and nor can a user who may enter it but not list it.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Deletes a file or a whole directory, if it exists. A symbolic link is removed, never what it points to. */
    public static void deleteTree(Path root) throws IOException {
        if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
            PathUtils.deleteDirectory(root);
        }
    }

    /** Copies a directory's content into another that exists. Files that {@code neverChanges} get hard links, where the file system has those. */
    public static void copyTree(Path from, Path to, Predicate<Path> neverChanges) throws IOException {
        try (Stream<Path> tree = Files.walk(from)) {
            for (Path file : tree.skip(1).toList()) {
                Path target = to.resolve(from.relativize(file));
                if (Files.isDirectory(file) || !neverChanges.test(file) || !linked(target, file)) {
                    Files.copy(file, target);
                }
            }
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private static boolean linked(Path link, Path file) {
        try {
            Files.createLink(link, file);
            return true;
        } catch (IOException | UnsupportedOperationException e) {
            return false;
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
