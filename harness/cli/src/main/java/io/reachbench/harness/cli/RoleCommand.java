package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.harness.cluster.ClusterFile;
import io.reachbench.harness.cluster.MetricsServer;
import io.reachbench.harness.cluster.RoleProcess;
import io.reachbench.harness.remote.RemoteConfig;
import io.reachbench.runtime.cluster.ClusterPlan;
import io.reachbench.runtime.cluster.Site;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** Runs the roles of the kind that the command is named after, until Ctrl-C or SIGTERM. */
@Command
abstract class RoleCommand implements Callable<Integer> {
    private static final long SUPERVISE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    @ParentCommand
    Ycsb ycsb;

    @Spec
    CommandSpec spec;

    @Mixin
    ClusterCommand.FileOption cluster;

    @Option(names = "--owner", hidden = true, description = "A process that this one must not outlive.")
    @Nullable
    Long owner;

    @Option(names = "--briefed", hidden = true, description = "The cluster file's content is on standard input.")
    boolean briefed;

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
        ClusterFile file =
                briefed ? ClusterFile.from(RemoteConfig.read(System.in), ycsb.catalog()) : cluster.read(ycsb);
        List<Site> ofThisKind = file.plan().sites().stream()
                .filter(site -> site.kind().equals(spec.name()))
                .toList();
        if (ofThisKind.isEmpty()) {
            throw new BadInputException(
                    file + ": a cluster of " + file.binding().name() + " has no " + spec.name());
        }
        List<Site> sites = choose(ofThisKind);
        Optional<ProcessHandle> watched = Optional.ofNullable(owner).flatMap(ProcessHandle::of);
        ycsb.interruption().defer();
        file.makeTokenIfMissing();
        // It listens first, so that a port in use is found before any role has said that it is ready.
        MetricsServer metrics = MetricsServer.start(file, sites);
        try (metrics;
                ClusterPlan.Hosted hosted =
                        file.planAt(sites.get(0)).host(sites, file.token(), file.fingerprint(), this::log)) {
            sites.forEach(site -> log(site + " is listening"));
            while (!ycsb.interruption().requested()) {
                if (owner != null
                        && watched.flatMap(process -> process.info().command()).isEmpty()) {
                    // The other roles are going too, so there is nobody to write back to.
                    Runtime.getRuntime().halt(Ycsb.FAILED);
                }
                hosted.supervise();
                LockSupport.parkNanos(SUPERVISE_NANOS);
            }
            log("stopping");
        }
        log(RoleProcess.STOPPED);
        return 0;
    }

    private void log(String line) {
        ycsb.messages().say(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + line);
    }
}
