package io.reachbench.harness.experiment;

import io.reachbench.api.Deployment;
import io.reachbench.api.Settings;
import java.util.List;
import java.util.Optional;

/** A binding whose roles are other processes, and whose clients may be too. */
public interface Distributed {
    /** Such a binding's deployment. */
    interface Running {
        /** The clients on other hosts, or empty if this process is the client. */
        Optional<LoadSource> clients();

        /** A sentence for each role that has died or restarted since it was deployed. */
        List<String> losses();

        /** The name of each server's host, in partition order. Empty if they are all on one. */
        default List<String> serverHosts() {
            return List.of();
        }

        /** Whether each request is counted by one server only. */
        boolean isPartitioned();

        static Optional<Running> of(Deployment deployment) {
            Deployment inner = deployment instanceof Standing standing ? standing.deployment() : deployment;
            return inner instanceof Running running ? Optional.of(running) : Optional.empty();
        }
    }

    /** The settings with a default that suits its clients. Throws {@code BadInputException} if they cannot share the run. */
    Settings fit(Settings given);

    /** Removes what other hosts keep for a {@code datadir} that is about to be removed here. A failure is a warning. */
    default void discard(Settings settings) {}
}
