package io.reachbench.runtime.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Settings;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.net.auth.Token;
import io.reachbench.protocol.SnapshotSink;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A binding's roles as one cluster file places them. Every process of the cluster works out the same plan. */
public interface ClusterPlan {
    /** Roles that this process runs. */
    interface Hosted extends AutoCloseable {
        /** Logs what has happened since the last call, and throws if a role has failed. */
        void supervise();

        /** Stops the roles. Throws if it could not first make what they hold safe. */
        @Override
        void close();
    }

    /** Every role. They may start in any order, and are stopped in the reverse of this one. */
    List<Site> sites();

    /**
     * Runs some roles of one kind in this process, each behind a {@link StatusHandler}. None listens before it can serve.
     *
     * @param fingerprint what the roles report, so that others can tell whether they follow the same file
     */
    Hosted host(List<Site> sites, Token token, long fingerprint, Consumer<String> log);

    /** The client's side of the running cluster, for a workload of its own. Closing it stops no role. */
    Deployment attach(Settings settings, Dataset dataset, Token token, Consumer<String> warnings);

    /** Whether a role holds writes that it hands to others as it stops, so that all must be running by then. */
    default boolean writesBack() {
        return false;
    }

    /**
     * Replays the files of dead clients that this machine can read, if a recovery needs them. The controller and the servers must
     * be running.
     *
     * @return the clients that it still waits for
     */
    default List<AbsentClient> replayClientRecords(Token token, Consumer<String> log) {
        return List.of();
    }

    /** Lets a recovery end without these clients' records. Acknowledged writes among them are lost. */
    default void discardClientRecords(Token token, List<AbsentClient> clients) {}

    /**
     * Takes a point-in-time snapshot and reads it, until it has ended or failed or {@code stop} holds. A field that is
     * stored without a name, which a client takes for its workload's first, has the empty name.
     */
    default void readSnapshot(Token token, SnapshotSink sink, BooleanSupplier stop) {
        throw new BadInputException("this binding takes no point-in-time snapshots. Those with a switch do");
    }
}
