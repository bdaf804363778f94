package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.harness.config.Catalog;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.protocol.SnapshotSink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Stops the processes that {@link ClusterStartup} started, in the order that lets them write back what they hold. */
public final class ClusterShutdown {
    private static final Duration STOP_LIMIT = Duration.ofMinutes(2);
    private static final String OR_FORCE = ". The rest is still running. cluster down --force kills it, and leaves the"
            + " switch's writes in the clients' files, for the next start to replay";

    private ClusterShutdown() {}

    /** Returns how many processes it stopped. */
    public static int down(Path clusterFile, Catalog catalog, RunObserver observer) {
        Path place = ClusterFile.runDirectoryOf(clusterFile, catalog);
        if (RunDirectory.lacksState(place)) {
            return 0;
        }
        try (RunDirectory directory = RunDirectory.open(place)) {
            prepare(clusterFile, catalog, directory, observer);
            List<RoleProcess> alive = aliveInOrder(directory);
            for (RoleProcess process : alive) {
                observer.step("Stopping " + process);
                if (!process.stop(STOP_LIMIT)) {
                    throw new RunFailedException(process + " has not stopped. See " + process.log() + OR_FORCE);
                } else if (!process.stoppedCleanly()) {
                    throw new RunFailedException(
                            process + " did not stop cleanly: it " + process.describeExit() + OR_FORCE);
                }
                directory.remove(process);
            }
            directory.processes().forEach(directory::remove);
            return alive.size();
        }
    }

    /** Kills them all without a write-back, and returns how many there were. */
    public static int kill(Path clusterFile, Catalog catalog) {
        Path place = ClusterFile.runDirectoryOf(clusterFile, catalog);
        if (RunDirectory.lacksState(place)) {
            return 0;
        }
        try (RunDirectory directory = RunDirectory.open(place)) {
            List<RoleProcess> alive = aliveInOrder(directory);
            alive.forEach(RoleProcess::kill);
            directory.processes().forEach(directory::remove);
            return alive.size();
        }
    }

    private static List<RoleProcess> aliveInOrder(RunDirectory directory) {
        return directory.processes().stream()
                .filter(RoleProcess::isAlive)
                .sorted(Comparator.comparingInt(RoleProcess::rank).reversed())
                .toList();
    }

    /** Restarts dead roles, which a write-back needs, and asks for it here if roles started by hand will stay. */
    private static void prepare(Path clusterFile, Catalog catalog, RunDirectory directory, RunObserver observer) {
        boolean someDied = !directory.processes().stream().allMatch(RoleProcess::isAlive);
        try {
            ClusterFile file = ClusterFile.read(clusterFile, catalog, warning -> {});
            if (!file.plan().topology().writesBack()) {
                return;
            }
            if (someDied) {
                observer.step("A role has died, and the write-back needs it");
                new ClusterStartup(file, directory, Optional.empty(), ClusterStartup.LostClients.REFUSE, observer)
                        .bringUp();
            }
            ClusterStatus status = ClusterStatus.take(file);
            List<AbsentClient> absent = new ClientReplay(file, observer).ifNeeded(status);
            if (!absent.isEmpty()) {
                throw new RunFailedException(ClientReplay.explain(absent));
            }
            boolean allOurs = file.plan().sites().stream()
                    .allMatch(site -> directory.processes().stream().anyMatch(process -> process.hosts(site)));
            if (!allOurs && status.requireNoneForeign().silent().isEmpty()) {
                WriteBack writeBack = new WriteBack();
                file.plan().readSnapshot(file.token(), writeBack, () -> writeBack.done);
            }
        } catch (BadInputException e) {
            // A file that has been edited since does not keep live roles from stopping with the settings that they
            // have.
            if (someDied) {
                throw new BadInputException(e.getMessage() + OR_FORCE, e);
            }
        } catch (RunFailedException e) {
            throw new RunFailedException(e.getMessage() + OR_FORCE, e);
        }
    }

    /** Taking a snapshot writes everything back, so none of it needs reading. */
    private static final class WriteBack implements SnapshotSink {
        boolean done;

        @Override
        public void taken() {
            done = true;
        }

        @Override
        public void failed(String cause) {
            throw new RunFailedException("cannot write back: " + cause);
        }
    }
}
