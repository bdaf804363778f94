package io.reachbench.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Keeps the machine's other users from files that hold a store's records or a cluster's secrets. */
public final class PrivateFiles {
    private static final Set<PosixFilePermission> OWNER = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> OTHERS = PosixFilePermissions.fromString("------rwx");

    private PrivateFiles() {}

    /** Makes a directory that only this user can enter, unless it exists. Missing parents are made as usual. */
    public static Path createDirectory(Path directory) throws IOException {
        Files.createDirectories(
                Objects.requireNonNullElse(directory.toAbsolutePath().getParent(), directory));
        return Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(OWNER));
    }

    /**
     * Takes away the access that everyone has to a file or directory, and returns whether there was any. Its group
     * keeps its own, which is how an owner shares it.
     */
    public static boolean closeToOthers(Path path) throws IOException {
        Set<PosixFilePermission> permissions = new HashSet<>(Files.getPosixFilePermissions(path));
        boolean open = permissions.removeAll(OTHERS);
        if (open) {
            Files.setPosixFilePermissions(path, permissions);
        }
        return open;
    }
}
