package io.reachbench.runtime;

import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.datadir.DataDirectory;
import io.reachbench.server.engine.Engines;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A binding whose whole state, once stopped, is the files in {@code datadir}. A copy of them spares a load. */
public interface StoringBinding extends Binding {
    default Path datadir(Settings settings) {
        return settings.get(ServerSettings.DATADIR);
    }

    /** What shapes the files, apart from the records. Bindings that give equal answers can use each other's data. */
    default Map<String, String> storedForm(Settings settings) {
        Map<String, String> form = new TreeMap<>(settings.asMap());
        List<Setting<?>> ofEngines = Engines.settings();
        form.keySet().removeIf(name -> ofEngines.stream().noneMatch(setting -> setting.declares(name)));
        Stream.of(ServerSettings.SERVERS, ServerSettings.PARTITION, ServerSettings.ENGINE)
                .forEach(setting -> form.put(setting.name(), settings.text(setting)));
        return form;
    }

    /** Whether the file is only ever read or deleted, so that a hard link is as good as a copy. */
    default boolean neverChanges(Path file) {
        return file.toString().endsWith(".sst");
    }

    @Override
    default void erase(Settings settings) {
        DataDirectory.erase(datadir(settings));
    }
}
