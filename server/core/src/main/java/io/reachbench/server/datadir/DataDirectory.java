package io.reachbench.server.datadir;

import io.reachbench.api.BadInputException;
import io.reachbench.files.Directories;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Some partitions of a data directory, checked, and locked against every other user until this is closed. */
public final class DataDirectory implements AutoCloseable {
    /** The folder in which clients keep their preserved records, unless they are given another. */
    public static final String CLIENTS = "clients";

    private static final Set<String> RESERVED =
            Set.of(Manifest.FORMAT_KEY, Manifest.CHECKSUM_KEY, PartitionPaths.INDEX_KEY);

    private final Path datadir;
    private final List<PartitionPaths> partitions;
    private final Map<String, String> stored;
    private final FileLocks locks;

    private DataDirectory(Path datadir, List<PartitionPaths> partitions, Map<String, String> stored, FileLocks locks) {

        this.datadir = datadir;
        this.partitions = partitions;
        this.stored = Collections.unmodifiableMap(stored);
        this.locks = locks;
    }

    /**
     * Opens the partitions, and creates those that are new. Neither map may use the names {@code format}, {@code index}
     * and {@code checksum}.
     *
     * @param mustMatch stored with new data, and compared with what old data has
     * @param whenNew further entries to store. It is asked only if the directory has no partition yet
     * @throws BadInputException if the directory is in use, unusable, damaged or does not match. It is then untouched
     */
    public static DataDirectory open(
            Path datadir,
            List<Integer> partitions,
            Map<String, String> mustMatch,
            Supplier<Map<String, String>> whenNew) {
        List<PartitionPaths> wanted = partitions.stream()
                .map(index -> new PartitionPaths(datadir, index))
                .toList();
        try {
            Supplier<Map<String, String>> newEntries = () -> merge(whenNew.get(), mustMatch);
            if (!Files.exists(FileLocks.guardFile(datadir))) {
                // Taking the guard would create files, so whatever can fail is tried without it first.
                DirectoryContents contents = DirectoryContents.read(datadir, wanted, mustMatch);
                try (FileLocks probe = new FileLocks()) {
                    probe.lockExisting(wanted);
                }
                Map<String, String> entries = contents.existing().isEmpty() ? newEntries.get() : contents.shared();
                newEntries = () -> entries;
                Directories.create(datadir);
                Directories.force(datadir.resolve(".."));
            }
            try (FileLocks guard = new FileLocks()) {
                guard.guard(datadir);
                return openGuarded(datadir, wanted, DirectoryContents.read(datadir, wanted, mustMatch), newEntries);
            }
        } catch (IOException e) {
            throw refusal(datadir, "used", e);
        }
    }

    /** Whether a store has been made there. */
    public static boolean isAt(Path datadir) {
        return Files.exists(ExpectedContents.file(datadir));
    }

    /** Whether {@link #open} would find nothing there, and start a new data set. */
    public static boolean isUnused(Path datadir) {
        try {
            DirectoryContents contents = DirectoryContents.read(datadir, List.of(), Map.of());
            return contents.existing().isEmpty() && !isAt(datadir);
        } catch (IOException e) {
            throw refusal(datadir, "used", e);
        }
    }

    private static DataDirectory openGuarded(
            Path datadir,
            List<PartitionPaths> wanted,
            DirectoryContents contents,
            Supplier<Map<String, String>> newEntries)
            throws IOException {
        try (FileLocks locks = new FileLocks()) {
            locks.lockExisting(wanted);
            Map<String, String> stored = contents.existing().isEmpty() ? newEntries.get() : contents.shared();
            Set<Integer> created = new HashSet<>(contents.expected().created());
            for (PartitionPaths partition : wanted) {
                Directories.createPrivate(partition.directory());
                if (!partition.exists()) {
                    partition.create(stored);
                }
                locks.lock(partition);
                created.add(partition.index());
            }
            if (!created.equals(contents.expected().created())) {
                Directories.force(datadir);
                new ExpectedContents(created, false).write(datadir);
            }

            return new DataDirectory(datadir, wanted, stored, locks.transfer());
        }
    }

    private static Map<String, String> merge(Map<String, String> extra, Map<String, String> mustMatch) {
        Map<String, String> entries = new TreeMap<>(extra);
        entries.putAll(mustMatch);
        if (!Collections.disjoint(entries.keySet(), RESERVED)) {
            throw new IllegalArgumentException("a manifest keeps " + RESERVED + " for itself");
        }
        return entries;
    }

    /**
     * Removes the partitions that {@link #open} created, with their engines' files. Other files stay, and so does the
     * directory itself.
     *
     * @throws BadInputException if a partition is in use, has a later format or is a symbolic link. Nothing is removed
     *     then
     */
    public static void erase(Path datadir) {
        try {
            Eraser.erase(datadir);
        } catch (IOException e) {
            throw refusal(datadir, "erased", e);
        }
    }

    private static BadInputException refusal(Path datadir, String verb, IOException cause) {
        String reason = cause.getMessage();
        if (cause instanceof Manifest.DamagedException) {
            reason += "; restore it, " + DirectoryContents.REMEDY;
        } else if (cause instanceof AccessDeniedException) {
            reason += ": permission denied";
        }
        return new BadInputException("data directory " + datadir + " cannot be " + verb + ": " + reason, cause);
    }

    /** The directory for the engine of one of the opened partitions. It exists. */
    public Path enginePath(int partition) {
        PartitionPaths asked = new PartitionPaths(datadir, partition);
        if (!partitions.contains(asked)) {
            throw new IllegalArgumentException("partition " + partition + " was not opened");
        }
        return asked.engine();
    }

    /** The entries of {@code mustMatch} and {@code whenNew}, as they were when the first partition was created. */
    public Map<String, String> stored() {
        return stored;
    }

    /** Releases the locks. Close the engines first. */
    @Override
    public void close() {
        locks.close();
    }
}
