package io.reachbench.harness.cli;

import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.ClusterStatus;
import io.reachbench.harness.config.Configuration;
import io.reachbench.harness.snapshot.Restore;
import io.reachbench.harness.snapshot.SnapshotContents;
import io.reachbench.harness.snapshot.SnapshotWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "snapshot",
        description = "Save a running cluster's records as they were at one moment, or restore them.",
        subcommands = {SnapshotCommand.Save.class, SnapshotCommand.RestoreInto.class},
        footer = {
            "",
            "Example:",
            "  ycsb snapshot save --cluster workloads/local-cluster monday.snapshot",
            "  ycsb snapshot restore nocache monday.snapshot -p datadir=restored -p servers=4"
        })
final class SnapshotCommand {
    @Command(name = "save", description = "Save a snapshot of the switch and the servers, without pausing traffic.")
    static final class Save extends Subcommand {
        @Mixin
        ClusterCommand.FileOption cluster;

        @Parameters(
                paramLabel = "SNAPSHOT_FILE",
                description = "The file to write. An earlier snapshot moves to earlier/ beside it.")
        Path target;

        @Override
        public Integer call() {
            ClusterFile file = cluster.read(ycsb);
            ycsb.interruption.defer();
            try (SnapshotWriter writer = new SnapshotWriter(target, ycsb.messages::say)) {
                ClusterStatus.take(file).requireRunning();
                file.plan().readSnapshot(file.token(), writer, ycsb.interruption::requested);
                ycsb.out.printf(Locale.ROOT, "Saved %,d records in %s%n", writer.commit(), target);
            }
            return 0;
        }
    }

    @Command(name = "restore", description = "Insert a snapshot's records into a new, empty store.")
    static final class RestoreInto extends Subcommand {
        @Parameters(index = "0", paramLabel = "BINDING", description = "The system to restore into, such as nocache.")
        String bindingName;

        @Parameters(index = "1", paramLabel = "SNAPSHOT_FILE", description = "A file that snapshot save wrote.")
        Path source;

        @Option(names = "-P", paramLabel = "FILE", description = "Read properties from a file. Later files win.")
        List<Path> files = new ArrayList<>();

        @Option(names = "-p", paramLabel = "NAME=VALUE", description = "Set a property, such as datadir or servers.")
        List<String> assignments = new ArrayList<>();

        @Option(
                names = "--cluster",
                paramLabel = "FILE",
                description = "Make the store of this cluster, which is down.")
        @Nullable
        Path cluster;

        @Override
        public Integer call() {
            Binding binding = ycsb.catalog().binding(bindingName);
            Configuration given = Configuration.read(files, assignments, ycsb.catalog());
            given.check(List.of(binding), List.of(), ycsb.catalog(), ycsb.messages::warn);
            Settings settings = given.settingsFor(binding);
            if (cluster != null) {
                settings = Restore.settingsFor(
                        ClusterFile.read(cluster, ycsb.catalog(), ycsb.messages::warn), binding, settings);
            }
            ycsb.interruption.defer();
            SnapshotContents restored = Restore.run(source, binding, settings, ycsb.messages);
            ycsb.out.printf(
                    Locale.ROOT, "Restored %,d records as they were at %s%n", restored.records(), restored.taken());
            return 0;
        }
    }
}
