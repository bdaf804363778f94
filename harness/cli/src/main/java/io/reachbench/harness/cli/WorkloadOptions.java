package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.experiment.TrialRuntime;
import io.reachbench.harness.output.OutputFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** YCSB's options, for every command that runs a workload. */
final class WorkloadOptions {
    @Option(names = "-P", paramLabel = "FILE", description = "Read properties from a file. Later files win.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "-p",
            paramLabel = "NAME=VALUE",
            description = "Set a property, whatever the files say. BINDING:NAME=VALUE sets it for one binding."
                    + " `ycsb properties` lists them.")
    List<String> assignments = new ArrayList<>();

    @Option(names = "-threads", paramLabel = "N", description = "Client threads (default: 1).")
    @Nullable
    String threads;

    @Option(
            names = "-target",
            paramLabel = "N",
            description = "Operations per second, on a schedule that does not wait for the store (default: no limit).")
    @Nullable
    String target;

    @Option(names = "-s", description = "Print a status line every status.interval seconds.")
    boolean status;

    @Option(names = "-l", paramLabel = "LABEL", description = "Start each status line with this text.")
    @Nullable
    String label;

    @Option(names = "--profile", description = "Record each run with Java Flight Recorder, into the output folder.")
    boolean profile;

    /**
     * The properties of {@code -p} that are for all bindings. Those for one cannot be read yet, since naming a binding
     * may add it to the catalog.
     */
    Settings assignedToAll() {
        List<String> shared = assignments.stream()
                .filter(assignment -> !assignment.matches("(?s)[^=]*:.*"))
                .toList();
        return Configuration.read(List.of(), shared, new Catalog(List.of())).shared();
    }

    /** Opens the output folder: {@code out}, or else a new one. */
    OutputFolder folder(Ycsb ycsb, @Nullable Path out) {
        OutputFolder folder = OutputFolder.open(out, ycsb.messages::say);
        if (profile) {
            ycsb.messages.profileInto(folder);
        }
        return folder;
    }

    /** Reads and checks the properties for runs of these bindings, over these defaults. */
    Configuration configure(Ycsb ycsb, List<Binding> bindings, TrialRuntime runtime, Settings defaults) {
        Configuration given = Configuration.read(files, assignments, ycsb.catalog());
        for (Binding binding : bindings) {
            defaults.with(given.settingsFor(binding)).asMap().forEach(ycsb.messages.secrets()::learn);
        }
        Configuration configuration = given.with(DriverSettings.THREADS, threads, "-threads")
                .with(DriverSettings.TARGET, target, "-target")
                .with(HarnessSettings.STATUS, status ? "true" : null, "-s")
                .with(HarnessSettings.LABEL, label, "-l");
        configuration.check(bindings, runtime.settings(), ycsb.catalog(), ycsb.messages::warn);
        Configuration complete = configuration.over(defaults);
        if (complete.shared().get(HarnessSettings.STATUS)) {
            ycsb.messages.showStatus(complete.shared());
        }
        return complete;
    }
}
