package io.reachbench.harness.snapshot;

import io.reachbench.api.Dataset;
import io.reachbench.api.RunFailedException;
import io.reachbench.runtime.topology.PlainDataset;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * What a first reading of a snapshot file found. A store is planned from it as it would be from a workload.
 *
 * @param dataset the table with the most records, and the name under which to insert the field that has none
 */
public record SnapshotContents(long records, Instant taken, Dataset dataset) {
    private static final int SAMPLE_SIZE = 1 << 16;

    /** Reads the whole file, and so refuses one that is truncated or damaged. */
    static SnapshotContents survey(Path file, String workloadsFirstField, BooleanSupplier stop) {
        List<Map.Entry<String, byte[]>> sample = new ArrayList<>();
        SplittableRandom random = new SplittableRandom(0);
        boolean nameTaken = false;
        long records = 0;
        try (SnapshotReader reader = new SnapshotReader(file)) {
            while (reader.next()) {
                if (stop.getAsBoolean()) {
                    throw new RunFailedException("interrupted; nothing was restored");
                }
                nameTaken |= reader.row().find(workloadsFirstField) != null;
                long place = random.nextLong(++records);
                if (sample.size() < SAMPLE_SIZE) {
                    sample.add(Map.entry(reader.table(), reader.row().key().toArray()));
                } else if (place < SAMPLE_SIZE) {
                    sample.set(
                            (int) place,
                            Map.entry(reader.table(), reader.row().key().toArray()));
                }
            }
            List<Map.Entry<String, byte[]>> largest = sample.stream()
                    .collect(Collectors.groupingBy(Map.Entry::getKey, TreeMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .max(Comparator.comparingInt(List::size))
                    .orElse(List.of());
            String table = largest.isEmpty() ? "" : largest.get(0).getKey();
            // Two fields must not become one.
            List<String> fields = List.of(nameTaken ? "" : workloadsFirstField);
            List<byte[]> keys = largest.stream().map(Map.Entry::getValue).toList();
            return new SnapshotContents(records, reader.taken(), new PlainDataset(table, fields, 0, keys));
        }
    }
}
