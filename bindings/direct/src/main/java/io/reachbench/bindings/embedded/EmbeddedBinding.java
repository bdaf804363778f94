package io.reachbench.bindings.embedded;

import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.StoringBinding;
import io.reachbench.runtime.threads.Host;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The binding. Its data is that of a single server, so {@code servers=1} reads it under any other. */
public class EmbeddedBinding implements StoringBinding {
    private static final List<Setting<?>> OF_SEVERAL_SERVERS = List.of(
            ServerSettings.SERVERS, ServerSettings.PARTITION, ServerSettings.RATE, ServerSettings.VERSION_CHECK);

    @Override
    public String name() {
        return "embedded";
    }

    @Override
    public String summary() {
        return "An engine in the client's process, with no network.";
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(ServerSettings.ALL.stream(), Engines.settings().stream())
                .filter(setting -> !OF_SEVERAL_SERVERS.contains(setting))
                .toList();
    }

    @Override
    public final void check(Settings settings, Dataset dataset) {
        new ServerStorage(ofOneServer(settings), dataset).check();
    }

    @Override
    public final Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        ServerStorage storage = new ServerStorage(ofOneServer(settings), dataset);
        return Host.start(
                Settings.empty().with(UdpOptions.PIN.name(), "off"),
                host -> new EmbeddedEngine(storage, host, warnings));
    }

    @Override
    public final Path datadir(Settings settings) {
        return StoringBinding.super.datadir(ofOneServer(settings));
    }

    @Override
    public final Map<String, String> storedForm(Settings settings) {
        return StoringBinding.super.storedForm(ofOneServer(settings));
    }

    /** A comparison gives every binding the same properties, and those of other bindings' servers must not count. */
    Settings ofOneServer(Settings given) {
        return given.with(ServerSettings.SERVERS.name(), "1").with(ServerSettings.PARTITION.name(), "hash");
    }
}
