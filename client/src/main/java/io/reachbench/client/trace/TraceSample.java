package io.reachbench.client.trace;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.WorkloadSettings;
import java.nio.ByteBuffer;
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
        Set<ByteBuffer> seen = new HashSet<>();
        try (TraceReader reader = new TraceReader(
                settings.get(TraceSettings.FILE).orElseThrow(),
                requests == 0 ? MAX_REQUESTS : Math.min(requests, MAX_REQUESTS))) {
            while (keys.size() < limit && reader.next()) {
                boolean read = reader.kind() == Operation.Kind.READ;
                boolean missed = read && reader.valueBytes() == 0;
                byte[] key = reader.key().toArray();
                if (!missed && seen.add(ByteBuffer.wrap(key)) && read) {
                    keys.add(key);
                }
            }
        }
        return keys;
    }
}
