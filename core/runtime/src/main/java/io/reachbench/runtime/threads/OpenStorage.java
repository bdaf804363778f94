package io.reachbench.runtime.threads;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Engine;
import io.reachbench.api.EngineProvider;
import io.reachbench.net.meter.Cpus;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.runtime.topology.ServerStorage;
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

/** The engines of some partitions, which their host closes. */
public record OpenStorage(PartitionLayout layout, SortedMap<Integer, Engine> engines) {
    /** @param background the CPUs for the engine's own threads, whose names start with the engine's. Empty for any */
    public static EngineProvider.Factory configure(ServerStorage storage, Host host, List<Integer> background) {
        EngineProvider provider = Engines.named(storage.settings());
        EngineProvider.Factory factory = provider.configure(storage.settings(), storage.servers());
        host.onClose(factory::close);
        if (host.udp().pin() && !background.isEmpty()) {
            Cpus.pinThreadsNamed(provider.name() + ":", background);
        }
        return factory;
    }

    public static OpenStorage open(
            ServerStorage storage, Host host, List<Integer> partitions, List<Integer> background) {
        EngineProvider provider = Engines.named(storage.settings());
        EngineProvider.Factory factory = configure(storage, host, background);
        PartitionLayout layout;
        IntFunction<Path> place;
        if (provider.keepsData()) {
            DataDirectory data = openDirectory(storage, provider, partitions);
            host.onClose(data::close);
            layout = storedLayout(storage, data);
            place = data::enginePath;
        } else {
            UnusedDataPath scratch = new UnusedDataPath(storage.settings().get(ServerSettings.DATADIR));
            host.onClose(scratch::close);
            layout = storage.newLayout();
            place = partition -> scratch.resolve("server-" + partition);
        }
        SortedMap<Integer, Engine> engines = new TreeMap<>();
        for (int partition : partitions) {
            Engine engine = factory.open(place.apply(partition));
            host.onClose(engine::close);
            engines.put(partition, engine);
        }
        return new OpenStorage(layout, engines);
    }

    private static DataDirectory openDirectory(
            ServerStorage storage, EngineProvider provider, List<Integer> partitions) {
        return DataDirectory.open(
                storage.settings().get(ServerSettings.DATADIR),
                partitions,
                Map.of(
                        ServerSettings.SERVERS.name(), Integer.toString(storage.servers()),
                        ServerSettings.PARTITION.name(),
                                storage.settings()
                                        .get(ServerSettings.PARTITION)
                                        .name()
                                        .toLowerCase(Locale.ROOT),
                        ServerSettings.ENGINE.name(), provider.name()),
                () -> storage.newLayout().toStored());
    }

    private static PartitionLayout storedLayout(ServerStorage storage, DataDirectory data) {
        try {
            return PartitionLayout.fromStored(
                    storage.settings().get(ServerSettings.PARTITION), storage.servers(), data.stored());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    storage.settings().describe(ServerSettings.DATADIR) + ": the stored range boundaries are damaged: "
                            + e.getMessage(),
                    e);
        }
    }
}
