package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.harness.cluster.ClusterFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The binding that a client command deploys, and its settings. With a cluster file, deploying attaches to that. */
record Target(Binding binding, Settings settings) {
    static Target of(Ycsb ycsb, @Nullable String bindingName, WorkloadOptions options, @Nullable Path clusterFile) {
        Binding named = ycsb.bindings().one(bindingName);
        if (clusterFile == null) {
            return new Target(
                    named, options.configure(ycsb, List.of(named), List.of()).settingsFor(named));
        }
        ClusterFile file = ClusterFile.read(clusterFile, ycsb.catalog(), ycsb.messages()::warn);
        file.requireBinding(named);
        Settings settings = options.configure(ycsb, List.of(named), List.of(), file.settings())
                .settingsFor(named);
        file.requireAgreement(settings);
        return new Target(file.attached(), settings);
    }
}
