package io.reachbench.server.engine;

import io.reachbench.api.BadInputException;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.wal.LoggedProvider;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** The storage engines on the class path. */
public final class Engines {
    private Engines() {}

    /**
     * The one that the {@code engine} property selects, with the external log around it if {@code wal} asks for that.
     *
     * @throws BadInputException listing the known engines, if there is no such one
     */
    public static EngineProvider named(Settings settings) {
        String name = settings.get(ServerSettings.ENGINE);
        List<EngineProvider> known = all();
        return known.stream()
                .filter(provider -> provider.name().equalsIgnoreCase(name))
                .findFirst()
                .map(LoggedProvider::new)
                .orElseThrow(() -> new BadInputException(settings.describe(ServerSettings.ENGINE) + ": expected one of "
                        + String.join(
                                ", ", known.stream().map(EngineProvider::name).toList())));
    }

    /** The properties of all of them. */
    public static List<Setting<?>> settings() {
        return all().stream()
                .flatMap(provider -> provider.settings().stream())
                .distinct()
                .toList();
    }

    private static List<EngineProvider> all() {
        return ServiceLoader.load(EngineProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .sorted(Comparator.comparing(EngineProvider::name))
                .toList();
    }
}
