package io.reachbench.runtime.threads;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Settings;
import io.reachbench.client.codec.KeyCodec;
import io.reachbench.net.meter.Cpus;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.server.engine.Engines;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/** The servers' data as the settings describe it, whichever binding serves it. */
public record ServerStorage(Settings settings, Dataset dataset) {
    /** The engines of some partitions, which their host closes. */
    public record Opened(PartitionLayout layout, SortedMap<Integer, Engine> engines) {}

    /** Each outstanding operation keeps a few copies of its largest value or result. */
    private static final long MAX_OUTSTANDING_BYTES = 16 << 20;

    public int servers() {
        return settings.get(ServerSettings.SERVERS);
    }

    /** Throws {@link BadInputException} for what {@link #open} would refuse, short of its data directory. */
    public void check() {
        Engines.named(settings).configure(settings, servers()).close();
    }

    /** The layout for data that does not exist yet. */
    public PartitionLayout newLayout() {
        return settings.get(Partitioning.SCHEME) == Partitioning.Scheme.HASH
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

    /** @param background the CPUs for the engine's own threads, whose names start with the engine's. Empty for any */
    public EngineProvider.Factory configure(Host host, List<Integer> background) {
        EngineProvider provider = Engines.named(settings);
        EngineProvider.Factory factory = provider.configure(settings, servers());
        host.onClose(factory::close);
        if (host.udp().pin() && !background.isEmpty()) {
            Cpus.pinThreadsNamed(provider.name() + ":", background);
        }
        return factory;
    }

    public Opened open(Host host, List<Integer> partitions, List<Integer> background) {
        EngineProvider provider = Engines.named(settings);
        EngineProvider.Factory factory = configure(host, background);
        PartitionLayout layout;
        IntFunction<Path> place;
        if (provider.keepsData()) {
            DataDirectory data = openDirectory(provider, partitions);
            host.onClose(data::close);
            layout = storedLayout(data);
            place = data::enginePath;
        } else {
            UnusedDataPath scratch = new UnusedDataPath(settings.get(ServerSettings.DATADIR));
            host.onClose(scratch::close);
            layout = newLayout();
            place = partition -> scratch.resolve("server-" + partition);
        }
        SortedMap<Integer, Engine> engines = new TreeMap<>();
        for (int partition : partitions) {
            Engine engine = factory.open(place.apply(partition));
            host.onClose(engine::close);
            engines.put(partition, engine);
        }
        return new Opened(layout, engines);
    }

    private DataDirectory openDirectory(EngineProvider provider, List<Integer> partitions) {
        return DataDirectory.open(
                settings.get(ServerSettings.DATADIR),
                partitions,
                Map.of(
                        ServerSettings.SERVERS.name(), Integer.toString(servers()),
                        Partitioning.SCHEME.name(),
                                settings.get(Partitioning.SCHEME).name().toLowerCase(Locale.ROOT),
                        ServerSettings.ENGINE.name(), provider.name()),
                () -> newLayout().toStored());
    }

    private PartitionLayout storedLayout(DataDirectory data) {
        try {
            return PartitionLayout.fromStored(settings.get(Partitioning.SCHEME), servers(), data.stored());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    settings.describe(ServerSettings.DATADIR) + ": the stored range boundaries are damaged: "
                            + e.getMessage(),
                    e);
        }
    }
}
