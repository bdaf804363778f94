package io.reachbench.server.datadir;

import io.reachbench.files.Directories;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes what {@link DataDirectory} and the engines wrote, damaged or not, and nothing else. */
final class Eraser {
    private static final Pattern CLIENT_FILE = Pattern.compile("folder\\.id|\\p{XDigit}{16}\\.(records|tmp)");

    private Eraser() {}

    static void erase(Path datadir) throws IOException {
        if (!Files.exists(datadir, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        DirectoryContents.requireWritable(datadir, datadir);
        if (!Files.exists(FileLocks.guardFile(datadir))) {
            // A refusal must not leave a new guard file, and nor must a directory with nothing of ours.
            List<PartitionPaths> ours = ours(datadir);
            try (FileLocks probe = new FileLocks()) {
                probe.lockExisting(ours);
            }
            if (ours.isEmpty() && !Manifest.isOurs(ExpectedContents.file(datadir))) {
                return;
            }
        }
        try (FileLocks guard = new FileLocks()) {
            guard.guard(datadir);
            eraseGuarded(datadir);
            Files.delete(FileLocks.guardFile(datadir));
        }
    }

    private static void eraseGuarded(Path datadir) throws IOException {
        List<PartitionPaths> ours = ours(datadir);
        try (FileLocks locks = new FileLocks()) {
            locks.lockExisting(ours);
            // If this is cut short, what is left must not pass for a whole data set.
            new ExpectedContents(ours.stream().map(PartitionPaths::index).collect(Collectors.toSet()), true)
                    .write(datadir);
        }
        for (PartitionPaths partition : ours) {
            LogFolder.erase(partition.engine());
            Directories.deleteTree(partition.engine());
            Files.deleteIfExists(partition.lock());
            Manifest.delete(partition.manifest());
            Directories.force(partition.directory());
            deleteIfEmpty(partition.directory());
        }
        // The mark above may go only once no power loss can bring a partition back.
        Directories.force(datadir);
        eraseClientFiles(datadir.resolve(DataDirectory.CLIENTS));
        Manifest.delete(LastLoad.file(datadir));
        Manifest.delete(ExpectedContents.file(datadir));
    }

    private static void eraseClientFiles(Path folder) throws IOException {
        if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) {
                    if (CLIENT_FILE.matcher(file.getFileName().toString()).matches()) {
                        Files.delete(file);
                    }
                }
            }
            deleteIfEmpty(folder);
        }
    }

    private static List<PartitionPaths> ours(Path datadir) throws IOException {
        ExpectedContents expected;
        try {
            expected = ExpectedContents.read(datadir);
        } catch (Manifest.DamagedException e) {
            expected = ExpectedContents.NONE;
        }
        List<PartitionPaths> ours = new ArrayList<>();
        for (PartitionPaths partition : PartitionPaths.list(datadir)) {
            if (Files.isDirectory(partition.directory())
                    && (hasOurManifest(partition) || expected.created().contains(partition.index()))) {
                if (Files.isSymbolicLink(partition.directory())) {
                    throw DirectoryContents.refusal(
                            datadir,
                            "was not erased: " + partition.directory()
                                    + " is a symbolic link; remove it, or the data behind it, yourself");
                }
                DirectoryContents.requireWritable(datadir, partition.directory());
                ours.add(partition);
            }
        }
        return ours;
    }

    /** A later format is refused, since its layout is unknown. */
    private static boolean hasOurManifest(PartitionPaths partition) throws IOException {
        if (!Manifest.isOurs(partition.manifest())) {
            return false;
        }
        try {
            Manifest.read(partition.manifest());
        } catch (Manifest.DamagedException e) {
            // A damaged partition is still ours, and may be erased.
        }
        return true;
    }

    private static void deleteIfEmpty(Path directory) throws IOException {
        boolean mountPoint = !Files.getFileStore(directory).equals(Files.getFileStore(directory.resolve("..")));
        try {
            if (!mountPoint) {
                Files.delete(directory);
            }
        } catch (DirectoryNotEmptyException e) {
            // The rest is not ours.
        }
    }
}
