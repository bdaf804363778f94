package io.reachbench.harness.cluster;

import io.reachbench.api.Binding;
import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.clients.WorkSplit;
import io.reachbench.harness.experiment.Distributed;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.protocol.partition.Partitioned;
import io.reachbench.server.ServerSettings;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** A binding whose every deployment is a new cluster in a {@link Lab}. */
class HostedBinding implements Binding, Distributed {
    private final Lab lab;
    private final Binding binding;

    HostedBinding(Lab lab, Binding binding) {
        this.lab = lab;
        this.binding = binding;
    }

    /** The same, for a binding whose servers can be measured in turn. */
    static final class Rotatable extends HostedBinding implements Partitioned {
        private final Partitioned partitioned;

        Rotatable(Lab lab, Binding binding, Partitioned partitioned) {
            super(lab, binding);
            this.partitioned = partitioned;
        }

        @Override
        public ToIntFunction<Bytes> serverOfKey(Settings settings, Dataset dataset) {
            return partitioned.serverOfKey(settings, dataset);
        }

        /** A round's requests are drawn ahead in this process, so this process is the client. */
        @Override
        public Settings frozen(Settings settings) {
            return partitioned.frozen(settings).with("place." + HostPlacement.CLIENTS, "");
        }
    }

    @Override
    public String name() {
        return binding.name();
    }

    @Override
    public String summary() {
        return binding.summary();
    }

    @Override
    public List<Setting<?>> settings() {
        return ClusterSettings.and(binding);
    }

    @Override
    public Settings fit(Settings given) {
        return WorkSplit.fit(
                lab.withDataOnHosts(given),
                new HostPlacement(given).at(HostPlacement.CLIENTS).size());
    }

    @Override
    public void check(Settings settings, Dataset dataset) {
        binding.check(settings, dataset);
        lab.check(binding, settings);
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        ClusterFile file = lab.write(binding, settings, settings.get(ServerSettings.DATADIR));
        List<RoleProcess> processes = lab.up(file);
        try {
            return new Attachment(
                    file,
                    Lab.withDataOf(settings.get(ServerSettings.DATADIR), settings),
                    dataset,
                    warnings,
                    "started for this run alone",
                    () -> lab.down(file, processes));
        } catch (RuntimeException e) {
            lab.kill(file);
            throw e;
        }
    }

    @Override
    public void discard(Settings settings) {
        lab.discard(binding, settings, settings.get(ServerSettings.DATADIR));
    }
}
