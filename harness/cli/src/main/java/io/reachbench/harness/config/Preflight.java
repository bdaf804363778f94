package io.reachbench.harness.config;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;

/** Refuses, before anything is started or stored, a run that is certain to pass a limit of the store or the process. */
public final class Preflight {
    private Preflight() {}

    /**
     * Throws {@link BadInputException}.
     *
     * @param local whether the servers and the clients would run in this process
     */
    public static void check(Binding binding, Settings settings, Dataset dataset, boolean local) {
        binding.check(settings, dataset);
    }
}
