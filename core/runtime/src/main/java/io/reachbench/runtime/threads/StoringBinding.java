package io.reachbench.runtime.threads;

import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.datadir.Copyable;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.server.engine.Engines;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A binding whose data is a {@link ServerStorage}. All of them store it alike, so they can use each other's. */
public interface StoringBinding extends Binding, Copyable {
    @Override
    default Path datadir(Settings settings) {
        return settings.get(ServerSettings.DATADIR);
    }

    @Override
    default Map<String, String> storedForm(Settings settings) {
        Map<String, String> form = new TreeMap<>(settings.asMap());
        List<Setting<?>> ofEngines = Engines.settings();
        form.keySet().removeIf(name -> ofEngines.stream().noneMatch(setting -> setting.declares(name)));
        Stream.of(ServerSettings.SERVERS, Partitioning.SCHEME, ServerSettings.ENGINE)
                .forEach(setting -> form.put(setting.name(), settings.text(setting)));
        return form;
    }

    @Override
    default boolean neverChanges(Path file) {
        return file.toString().endsWith(".sst");
    }

    @Override
    default void erase(Settings settings) {
        DataDirectory.erase(datadir(settings));
    }
}
