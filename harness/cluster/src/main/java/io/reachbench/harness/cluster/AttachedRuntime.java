package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Settings;
import io.reachbench.harness.experiment.RunningSystem;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Uses a cluster file's roles, which are running already, and leaves them running. */
public record AttachedRuntime(ClusterFile file) implements ClusterRuntime {
    @Override
    public RunningSystem start(Binding binding, Settings settings, Dataset dataset, Consumer<String> warnings) {
        String description = file + "; the roles' counters include any other client's requests";
        return new RunningCluster(file, settings, dataset, warnings, description, () -> {});
    }

    @Override
    public Settings defaults() {
        return file.settings();
    }

    @Override
    public void erase(Binding binding, Settings settings) {
        throw new BadInputException("a client cannot remove the data of a cluster. Stop the cluster, and remove the"
                + " datadir of " + file + " or name another");
    }

    @Override
    public Runnable profileRoles(Path folder, Consumer<String> warnings) {
        return RoleProfiles.start(file, folder, warnings);
    }
}
