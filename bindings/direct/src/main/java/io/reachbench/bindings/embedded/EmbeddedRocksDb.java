package io.reachbench.bindings.embedded;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import io.reachbench.server.engine.rocksdb.RocksDbProvider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code embedded} on RocksDB, under the names that YCSB's own binding has. */
public final class EmbeddedRocksDb extends EmbeddedBinding {
    private static final Setting<Optional<Path>> DIRECTORY = Setting.path(
                    "rocksdb.dir", "", "YCSB's name for datadir. compare and sweep take datadir only.")
            .optional();

    @Override
    public String name() {
        return "rocksdb";
    }

    @Override
    public String summary() {
        return "RocksDB in the client's process, as in YCSB.";
    }

    @Override
    public List<Setting<?>> settings() {
        List<Setting<?>> settings = new ArrayList<>(List.of(DIRECTORY));
        settings.addAll(super.settings());
        settings.removeAll(Engines.settings());
        settings.remove(ServerSettings.ENGINE);
        settings.addAll(new RocksDbProvider().settings());
        return settings;
    }

    @Override
    Settings ofOneServer(Settings given) {
        Settings settings = super.ofOneServer(given).with(ServerSettings.ENGINE.name(), name());
        Optional<Path> directory = given.get(DIRECTORY);
        if (directory.isEmpty()) {
            return settings.without(DIRECTORY);
        } else if (given.isSet(ServerSettings.DATADIR)) {
            throw new BadInputException(given.describe(DIRECTORY) + ": this is another name for datadir, which is set"
                    + " too. compare and sweep set it for each run, so give them datadir instead");
        }
        return settings.without(DIRECTORY)
                .with(ServerSettings.DATADIR.name(), directory.get().toString());
    }
}
