package io.reachbench.api;

import java.util.List;
import java.util.function.Consumer;

/** A system under test. Register it in {@code META-INF/services/io.reachbench.api.Binding}. */
public interface Binding {
    /** The name on the command line. */
    String name();

    /** One line for {@code --help}. */
    String summary();

    /** The properties it reads. They are checked before anything starts, and recorded with the results. */
    default List<Setting<?>> settings() {
        return List.of();
    }

    /**
     * Throws {@link BadInputException} for settings that {@link #deploy} would refuse, so that a long experiment finds
     * them before its first run. It starts nothing and touches no data.
     */
    default void check(Settings settings, Dataset dataset) {}

    /**
     * Starts the roles that the system needs, or finds the running ones, and returns once it is ready to serve.
     *
     * @param warnings takes sentences for the user, which are also kept with the results
     * @throws BadInputException if a setting is wrong; nothing is left running
     * @throws RunFailedException if the system cannot be started or reached; nothing is left running
     */
    Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings);

    /** Removes the data that this binding stored under these settings, and nothing else. */
    default void erase(Settings settings) {}
}
