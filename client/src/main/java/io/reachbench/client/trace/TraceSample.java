package io.reachbench.client.trace;

import io.reachbench.api.Settings;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.protocol.Blob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A few of the records that a trace expects to find. */
public final class TraceSample {
    private static final long MAX_REQUESTS = 10_000;

    private TraceSample() {}

    /** The first keys that the trace finds before it has written them, which are the first that its load inserts. */
    public static List<byte[]> keys(Settings settings, int limit) {
        long requests = settings.get(WorkloadSettings.OPERATION_COUNT);
        List<byte[]> keys = new ArrayList<>();
        Set<Blob> seen = new HashSet<>();
        try (TraceReader reader =
                new TraceReader(settings, requests == 0 ? MAX_REQUESTS : Math.min(requests, MAX_REQUESTS))) {
            while (keys.size() < limit && reader.next()) {
                if (!reader.missed() && seen.add(Blob.of(reader.key())) && reader.found()) {
                    keys.add(reader.key().toArray());
                }
            }
        }
        return keys;
    }
}
