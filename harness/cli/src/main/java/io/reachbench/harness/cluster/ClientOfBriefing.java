package io.reachbench.harness.cluster;

import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.net.cluster.Site;
import java.util.List;
import java.util.function.Consumer;

/** The binding of a client on another host. It opens sessions, and leaves the roles' counters to its conductor. */
public record ClientOfBriefing(ClusterFile file) implements Binding {
    @Override
    public String name() {
        return file.binding().name();
    }

    @Override
    public String summary() {
        return file.binding().summary();
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        List<Site> silent = Census.take(file).requireNoneForeign().silent();
        if (silent.size() == file.plan().sites().size()) {
            throw new RunFailedException(
                    "it has no answer from " + Census.name(silent) + ". Check its routes and firewall");
        }
        // The conductor attaches too, and has given these warnings.
        return file.plan().attach(settings, dataset, file.token(), warning -> {});
    }
}
