package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.RoleRunner;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.runtime.cluster.Site;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the roles of the kind that the command is named after, until Ctrl-C or SIGTERM. */
@Command
abstract class RoleCommand extends Subcommand {
    @Spec
    CommandSpec spec;

    @Mixin
    ClusterCommand.FileOption cluster;

    @Option(names = "--owner", hidden = true, description = "A process that this one must not outlive.")
    @Nullable
    Long owner;

    @Option(
            names = "--config-on-input",
            hidden = true,
            description = "The cluster file's content is on standard input.")
    boolean configOnInput;

    @Option(
            names = "--fail-unclean-stop",
            hidden = true,
            description = "Exit with 1, not the signal's status, if the stop fails.")
    boolean failUncleanStop;

    private volatile boolean stoppedCleanly;

    @Command(
            name = "server",
            description = "Run servers of a cluster in this process.",
            footer = {"", "Example:", "  ycsb server --cluster workloads/local-cluster --id 0-7"})
    static final class Server extends RoleCommand {
        @Option(
                names = "--id",
                paramLabel = "LIST",
                description = "Partitions, such as 3, 0-7,12 or all (the default).")
        String ids = "all";

        @Override
        List<Site> choose(List<Site> sites) {
            if (ids.equals("all")) {
                return sites;
            }
            Set<Integer> chosen = new TreeSet<>();
            for (String range : ids.split(",", -1)) {
                boolean wellFormed = range.matches("\\d{1,6}(-\\d{1,6})?");
                int first = wellFormed ? Integer.parseInt(range.split("-", -1)[0]) : 0;
                int last = wellFormed ? Integer.parseInt(range.substring(range.indexOf('-') + 1)) : -1;
                if (first > last || last >= sites.size()) {
                    throw new BadInputException("--id " + ids + ": expected all, or numbers and ranges from 0 to "
                            + (sites.size() - 1) + " with commas between them");
                }
                IntStream.rangeClosed(first, last).forEach(chosen::add);
            }
            return chosen.stream().map(sites::get).toList();
        }
    }

    @Command(name = "switch", description = "Run the switch of a cluster in this process.")
    static final class Switch extends RoleCommand {}

    @Command(
            name = "controller",
            description = "Run the controller of a cluster in this process.",
            footer = {"", "On Ctrl-C or SIGTERM it closes the switch and writes the dirty slots back."})
    static final class Controller extends RoleCommand {}

    /** Picks from the cluster's roles of this kind. */
    List<Site> choose(List<Site> sites) {
        return sites;
    }

    @Override
    public Integer call() {
        if (failUncleanStop) {
            ycsb.interruption.failUnless(() -> stoppedCleanly);
        }
        ClusterFile file =
                configOnInput ? ClusterFile.from(RemoteConfig.read(System.in), ycsb.catalog()) : cluster.read(ycsb);
        List<Site> ofThisKind = file.plan().sites().stream()
                .filter(site -> site.kind().equals(spec.name()))
                .toList();
        if (ofThisKind.isEmpty()) {
            throw new BadInputException(
                    file + ": a cluster of " + file.binding().name() + " has no " + spec.name());
        }
        List<Site> sites = choose(ofThisKind);
        ycsb.interruption.defer();

        RoleRunner.run(
                file,
                sites,
                Optional.ofNullable(owner),
                ycsb.interruption::requested,
                ycsb.messages::say,
                ycsb.messages.secrets());
        stoppedCleanly = true;
        return 0;
    }
}
