package io.reachbench.api;

import java.nio.file.Path;
import java.util.List;

/** A kind of {@link Engine}. Register it in {@code META-INF/services/io.reachbench.api.EngineProvider}. */
public interface EngineProvider {
    /** Opens the engines of one process, which may share memory and threads. Close it after them. */
    interface Factory extends AutoCloseable {
        /** Opens the engine whose files are in {@code directory}, creating it if it is new. */
        Engine open(Path directory);

        @Override
        default void close() {}
    }

    /** The value of the {@code engine} property that selects it. */
    String name();

    /** The properties it reads. */
    default List<Setting<?>> settings() {
        return List.of();
    }

    /** Whether its entries outlive the process. */
    default boolean keepsData() {
        return true;
    }

    /** Whether a get finds what was put. If not, there is nothing to load and a missing record is no fault. */
    default boolean storesData() {
        return true;
    }

    /**
     * Checks the settings without touching any data.
     *
     * @param instances how many engines will share this machine
     * @throws BadInputException if a setting is wrong
     */
    Factory configure(Settings settings, int instances);
}
