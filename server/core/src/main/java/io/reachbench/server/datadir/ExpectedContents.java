package io.reachbench.server.datadir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a data directory should hold. It tells a partition that was lost from one that its process has yet to create.
 *
 * @param created the partitions that were ever complete here
 * @param erasing whether their removal has begun
 */
record ExpectedContents(Set<Integer> created, boolean erasing) {
    static final ExpectedContents NONE = new ExpectedContents(Set.of(), false);

    static Path file(Path datadir) {
        return datadir.resolve("reachbench.properties");
    }

    static ExpectedContents read(Path datadir) throws IOException {
        if (!Files.exists(file(datadir))) {
            return NONE;
        }
        Map<String, String> entries = Manifest.read(file(datadir));
        Set<Integer> created = Arrays.stream(entries.getOrDefault("created", "").split(","))
                .filter(index -> !index.isEmpty())
                .map(Integer::valueOf)
                .collect(Collectors.toUnmodifiableSet());
        return new ExpectedContents(created, Boolean.parseBoolean(entries.get("erasing")));
    }

    void write(Path datadir) throws IOException {
        String indexes = created.stream().sorted().map(String::valueOf).collect(Collectors.joining(","));
        Manifest.write(file(datadir), Map.of("created", indexes, "erasing", Boolean.toString(erasing)));
    }
}
