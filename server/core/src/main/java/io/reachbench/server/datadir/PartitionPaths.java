package io.reachbench.server.datadir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Where one partition's files are. The manifest is written last, so a partition exists once it has one. */
record PartitionPaths(Path datadir, int index) {
    static final String INDEX_KEY = "index";

    private static final String PREFIX = "server-";

    /** Everything in the data directory that is named like a partition. */
    static List<PartitionPaths> list(Path datadir) throws IOException {
        if (!Files.exists(datadir)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(datadir)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> name.matches(PREFIX + "(\\d{3}|[1-9]\\d{3,8})"))
                    .map(name -> Integer.parseInt(name.substring(PREFIX.length())))
                    .sorted()
                    .map(index -> new PartitionPaths(datadir, index))
                    .toList();
        }
    }

    String name() {
        return String.format(Locale.ROOT, "%s%03d", PREFIX, index);
    }

    Path directory() {
        return datadir.resolve(name());
    }

    Path manifest() {
        return directory().resolve("partition.properties");
    }

    Path lock() {
        return directory().resolve("lock");
    }

    Path engine() {
        return directory().resolve("engine");
    }

    boolean exists() {
        return Files.exists(manifest(), LinkOption.NOFOLLOW_LINKS);
    }

    boolean hasEngineFiles() throws IOException {
        return Files.isDirectory(engine())
                ? !PathUtils.isEmptyDirectory(engine())
                : Files.exists(engine(), LinkOption.NOFOLLOW_LINKS);
    }

    /** The entries that all partitions of a data directory have in common. */
    SortedMap<String, String> readShared() throws IOException {
        SortedMap<String, String> entries = Manifest.read(manifest());
        String storedIndex = entries.remove(INDEX_KEY);
        if (!Integer.toString(index).equals(storedIndex)) {
            throw new Manifest.DamagedException(manifest(), "it belongs to partition " + storedIndex);
        }
        return entries;
    }

    void create(Map<String, String> shared) throws IOException {
        Files.createDirectories(engine());
        Map<String, String> entries = new HashMap<>(shared);
        entries.put(INDEX_KEY, Integer.toString(index));
        Manifest.write(manifest(), entries);
    }
}
