package io.reachbench.server.datadir;

import io.reachbench.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a data directory holds, found by reading alone.
 *
 * @param existing all of its partitions, whoever uses them
 * @param shared the entries of their manifests, or empty if there are none
 */
record DirectoryContents(ExpectedContents expected, List<PartitionPaths> existing, Map<String, String> shared) {
    static final String REMEDY = "choose another datadir, or remove the data with load --fresh";

    /** @throws BadInputException unless the {@code wanted} partitions can be opened or created there */
    static DirectoryContents read(Path datadir, List<PartitionPaths> wanted, Map<String, String> mustMatch)
            throws IOException {
        requireWritable(datadir, datadir);
        // Read first: it is written after the partitions, so it cannot be ahead of the listing.
        ExpectedContents expected = ExpectedContents.read(datadir);
        if (expected.erasing()) {
            throw refusal(datadir, "was only partly erased; " + REMEDY);
        }
        List<PartitionPaths> existing = new ArrayList<>();
        Map<String, String> shared = Map.of();
        for (PartitionPaths partition : PartitionPaths.list(datadir)) {
            if (partition.exists()) {
                Map<String, String> entries = partition.readShared();
                requireMatch(datadir, entries, mustMatch);
                if (!existing.isEmpty() && !entries.equals(shared)) {
                    throw refusal(
                            datadir,
                            "mixes two data sets: the manifests of "
                                    + existing.get(0).name() + " and " + partition.name() + " differ; " + REMEDY);
                }
                shared = entries;
                existing.add(partition);
            }
        }
        if (existing.isEmpty() && isRocksDb(datadir)) {
            throw refusal(
                    datadir,
                    "is itself a RocksDB database, such as YCSB's own binding writes. ReachBench stores records in"
                            + " another form and cannot read it; choose another directory, and load that");
        }
        for (PartitionPaths partition : wanted) {
            requireWholeOrNew(partition, expected);
        }
        return new DirectoryContents(expected, existing, shared);
    }

    private static boolean isRocksDb(Path directory) {
        return Files.isRegularFile(directory.resolve("CURRENT")) && Files.isRegularFile(directory.resolve("IDENTITY"));
    }

    private static void requireMatch(Path datadir, Map<String, String> stored, Map<String, String> given) {
        List<String> were = new ArrayList<>();
        List<String> are = new ArrayList<>();
        new TreeMap<>(given).forEach((name, value) -> {
            if (!value.equals(stored.get(name))) {
                were.add(stored.containsKey(name) ? name + "=" + stored.get(name) : "no " + name);
                are.add(name + "=" + value);
            }
        });
        if (!were.isEmpty()) {
            throw refusal(
                    datadir,
                    "was written with " + String.join(" and ", were) + ", but this run has " + String.join(" and ", are)
                            + "; give the stored value, " + REMEDY);
        }
    }

    private static void requireWholeOrNew(PartitionPaths partition, ExpectedContents expected) throws IOException {
        Path datadir = partition.datadir();
        requireWritable(datadir, partition.directory());
        if (partition.exists()) {
            if (!Files.isDirectory(partition.engine())) {
                throw lost(datadir, partition.engine());
            }
            requireWritable(datadir, partition.engine());
        } else if (expected.created().contains(partition.index())) {
            throw lost(datadir, Files.exists(partition.directory()) ? partition.manifest() : partition.directory());
        } else if (partition.hasEngineFiles()) {
            throw refusal(
                    datadir,
                    "has files in " + partition.engine()
                            + " but no manifest for them; move them away, or choose another datadir");
        }
    }

    static void requireWritable(Path datadir, Path directory) {
        whyUnwritable(directory).ifPresent(whyUnwritable -> {
            throw refusal(datadir, "cannot be used: " + whyUnwritable);
        });
    }

    /** Checks the directory, or else the nearest one above it, in which it would be created. */
    static Optional<String> whyUnwritable(Path directory) {
        Path nearest = directory.toAbsolutePath();
        while (!Files.exists(nearest, LinkOption.NOFOLLOW_LINKS) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        if (!Files.isDirectory(nearest)) {
            return Optional.of(nearest + " is not a directory");
        }
        return Files.isWritable(nearest) ? Optional.empty() : Optional.of(nearest + " is not writable");
    }

    private static BadInputException lost(Path datadir, Path missing) {
        return refusal(datadir, "is incomplete: " + missing + " is missing; restore it, " + REMEDY);
    }

    static BadInputException refusal(Path datadir, String reason) {
        return new BadInputException("data directory " + datadir + " " + reason);
    }
}
