package io.reachbench.runtime.topology;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import io.reachbench.protocol.codec.KeyCodec;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.util.List;
import java.util.function.ToIntFunction;

/** The servers' data as the settings describe it, whichever binding serves it. */
public record ServerStorage(Settings settings, Dataset dataset) {
    /** Each outstanding operation keeps a few copies of its largest value or result. */
    private static final long MAX_OUTSTANDING_BYTES = 16 << 20;

    public int servers() {
        return settings.get(ServerSettings.SERVERS);
    }

    /** Throws {@link BadInputException} for what opening it would refuse, short of its data directory. */
    public void check() {
        Engines.named(settings).configure(settings, servers()).close();
    }

    /** The layout for data that does not exist yet. */
    public PartitionLayout newLayout() {
        return settings.get(ServerSettings.PARTITION) == Partitioning.Scheme.HASH
                ? PartitionLayout.hash(servers())
                : PartitionLayout.range(servers(), storedKeys(dataset.sampleKeys()));
    }

    public List<byte[]> storedKeys(List<byte[]> keys) {
        return keys.stream()
                .map(key -> KeyCodec.storedKey(dataset.table(), key))
                .toList();
    }

    /** About how large a stored record can be. */
    public int recordBytes() {
        return (int) Math.min(Math.max(1, dataset.fieldNames().size()) * (dataset.maxFieldBytes() + 12L), 1 << 20);
    }

    /** How many operations the clients' heap has room for. */
    public long maxOutstanding() {
        return MAX_OUTSTANDING_BYTES / ((long) recordBytes() * Math.max(1, dataset.maxResults()));
    }

    /** Gives the number of a key's server, in data that was first stored under these settings. */
    public ToIntFunction<Bytes> serverOfKey() {
        PartitionLayout layout = newLayout();
        byte[] prefix = KeyCodec.storedKey(dataset.table(), new byte[0]);
        Bytes stored = new Bytes();
        return key -> {
            Bytes whole = prefix.length == 0 ? key : stored.set(prefix).append(key);
            return layout.serverOf(whole.array(), whole.length());
        };
    }
}
