package io.reachbench.harness.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteCommand;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.metrics.Metrics;
import io.reachbench.runtime.topology.RoleKind;
import java.util.List;
import java.util.stream.Collectors;

/** Has the files of dead clients replayed, from this machine and from the cluster's hosts, when a recovery waits for them. */
public record ClientReplay(ClusterFile file, RunObserver observer) {
    /** Returns the clients that are still waited for. The controller and the servers must be running. */
    List<AbsentClient> everywhere() {
        List<AbsentClient> absent = here();
        List<RemoteHost> hosts = new HostPlacement(file.settings())
                .all().stream().filter(host -> !host.launcher().isEmpty()).toList();
        if (absent.isEmpty() || hosts.isEmpty()) {
            return absent;
        }
        observer.step("Looking on the hosts for the records of dead clients");
        Logins.forEach(hosts, this::on, observer::stopRequested);
        return here();
    }

    List<AbsentClient> here() {
        return file.plan().replayClientRecords(file.token(), observer::step);
    }

    /** The same as {@link #everywhere}, but it does nothing unless the status shows that it could be of use. */
    public List<AbsentClient> ifNeeded(ClusterStatus status) {
        return canReplay(status) && status.notReadyReason().isPresent() ? everywhere() : List.of();
    }

    void discard(List<AbsentClient> absent) {
        file.plan().discardClientRecords(file.token(), absent);
        observer.warn("Gave up the records in " + list(absent) + ". The acknowledged writes among them are lost.");
    }

    /** Says what is missing, and what can be done. */
    public static String explain(List<AbsentClient> absent) {
        return "the switch has lost its slots, and acknowledged writes may be only in the records of " + absent.size()
                + (absent.size() == 1 ? " silent client" : " silent clients") + ", which are out of reach: "
                + list(absent) + ". The cluster serves nothing until they are replayed. Run cluster status on that"
                + " machine, or copy those files and folder.id to a folder here and name it in client.dir. cluster up --discard-clients gives them up";
    }

    private void on(RemoteHost host) {
        try (RemoteCommand replay = new RemoteCommand(
                host,
                file.withPlugins(List.of("host", "replay", "--", host.name())),
                file.remoteConfig().toBytes())) {
            replay.await(observer::stopRequested).forEach(line -> observer.step("On " + host + ": " + line));
        } catch (RunFailedException e) {
            // It may not be the host that has them.
            observer.warn(e.getMessage() + ".");
        }
    }

    /** The switch may be down, if the controller has ever seen it. Until then it does not know who is missing. */
    private boolean canReplay(ClusterStatus status) {
        boolean hasServed =
                status.answers().values().stream().anyMatch(answer -> Metrics.EPOCHS_OPENED.in(answer.counters()) > 0);
        return status.foreign().isEmpty()
                && status.silent().stream()
                        .allMatch(site -> hasServed && site.kind().equals(RoleKind.SWITCH));
    }

    private static String list(List<AbsentClient> absent) {
        return absent.stream().map(AbsentClient::toString).distinct().collect(Collectors.joining(", "));
    }
}
