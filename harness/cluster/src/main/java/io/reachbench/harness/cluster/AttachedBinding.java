package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.clients.WorkSplit;
import io.reachbench.harness.experiment.Distributed;
import io.reachbench.harness.remote.HostPlacement;
import java.util.List;
import java.util.function.Consumer;

/** A cluster file's binding, which finds its roles running and leaves them so. */
record AttachedBinding(ClusterFile file) implements Binding, Distributed {
    @Override
    public String name() {
        return file.binding().name();
    }

    @Override
    public String summary() {
        return file.binding().summary();
    }

    @Override
    public List<Setting<?>> settings() {
        return ClusterSettings.and(file.binding());
    }

    @Override
    public Settings fit(Settings given) {
        return WorkSplit.fit(
                given, new HostPlacement(given).at(HostPlacement.CLIENTS).size());
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        return new Attachment(
                file,
                settings,
                dataset,
                warnings,
                file + "; the roles' counters include any other client's requests",
                () -> {});
    }

    @Override
    public void erase(Settings settings) {
        throw new BadInputException("a client cannot remove the data of a cluster. Stop the cluster, and remove the"
                + " datadir of " + file + " or name another");
    }
}
