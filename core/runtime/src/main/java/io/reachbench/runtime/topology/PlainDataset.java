package io.reachbench.runtime.topology;

import io.reachbench.api.Dataset;
import java.util.List;

/** Records that no workload describes, so that none is known to be hot. */
public record PlainDataset(String table, List<String> fieldNames, int minFieldBytes, List<byte[]> sampleKeys)
        implements Dataset {
    @Override
    public List<byte[]> hottestKeys(int limit) {
        return List.of();
    }
}
