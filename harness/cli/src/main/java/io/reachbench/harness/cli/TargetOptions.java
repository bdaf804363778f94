package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.cluster.AttachedRuntime;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.config.PropertyFile;
import io.reachbench.harness.experiment.Phase;
import io.reachbench.harness.experiment.Retention;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRuntime;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code load}, {@code run} and {@code shell} talk to. */
final class TargetOptions {
    record Target(TrialRuntime runtime, Binding binding, Settings settings) {
        Trial trial(Phase phase) {
            return Trial.of(runtime, binding, settings, phase);
        }
    }

    @Parameters(paramLabel = "BINDING", arity = "0..1", description = "The system under test, such as farreach.")
    @Nullable
    String bindingName;

    @Mixin
    WorkloadOptions workload = new WorkloadOptions();

    @Option(names = "--cluster", paramLabel = "FILE", description = "Use this running cluster, and start no role.")
    @Nullable
    Path cluster;

    Target resolve(Ycsb ycsb) {
        // As in YCSB, -p db wins over the name, and the name over a file.
        ycsb.bindings().useDb(workload.assignedToAll().get(HarnessSettings.DB));
        if (bindingName == null) {
            ycsb.bindings().useDb(PropertyFile.readAll(workload.files).get(HarnessSettings.DB));
        }
        Binding named = ycsb.bindings().one(bindingName);
        Optional<ClusterFile> file =
                Optional.ofNullable(cluster).map(path -> ClusterFile.read(path, ycsb.catalog(), ycsb.messages::warn));
        file.ifPresent(running -> running.requireBinding(named));
        TrialRuntime runtime = file.<TrialRuntime>map(AttachedRuntime::new).orElseGet(ycsb::inProcess);
        Settings settings = workload.configure(ycsb, List.of(named), runtime, runtime.defaults())
                .settingsFor(named);
        file.ifPresent(running -> running.requireAgreement(settings));
        boolean seeded = settings.get(DriverSettings.SEED).isPresent();
        return new Target(
                runtime,
                named,
                seeded ? settings : settings.with(DriverSettings.SEED.name(), "" + Configuration.randomSeed()));
    }

    /** For a command whose purpose is to store something. */
    void warnIfNothingLasts(Target target, Messages messages) {
        Retention retention = Retention.of(target.binding(), target.settings());
        String cause = retention.describe(target.settings());
        if (retention == Retention.NONE) {
            messages.warn(cause + ", so the records cannot be read back.");
        } else if (retention == Retention.WHILE_RUNNING && cluster == null) {
            messages.warn(cause + ", so the records end with this command. `run` loads them by itself.");
        } else if (retention == Retention.WHILE_RUNNING) {
            messages.say(cause + ", so the records last until the cluster's servers stop.");
        }
    }
}
