package io.reachbench.harness.clients;

import io.reachbench.client.measure.TallyCollector;
import io.reachbench.harness.remote.RemoteBuild;
import io.reachbench.harness.remote.RemoteHost;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What the coordinator knows of one client. */
final class ClientState {
    /** The stages of a run, in order. */
    enum Stage {
        LAUNCHED,
        GREETED,
        PREPARED,
        CONNECTED,
        /** Its last second has been reported. */
        PERIOD_ENDED,
        /** Every operation has ended. */
        IDLE,
        DONE,
        LOST
    }

    final int index;
    final RemoteHost host;
    final ClientConnection connection;

    /** Its reports of seconds that not every client has reported yet. */
    final Queue<ClientMessage.Second> seconds = new ArrayDeque<>();

    Stage stage = Stage.LAUNCHED;
    String machine = "";
    Map<String, String> facts = Map.of();
    ClientMessage.@Nullable Second latest;
    ClientMessage.@Nullable Done done;
    ClientMessage.@Nullable Failed failure;
    ClientMessage.@Nullable Time time;

    /** Its clock less ours, to within half of {@link #roundTripNanos}. */
    long clockOffsetNanos;

    long roundTripNanos = Long.MAX_VALUE;
    long lateNanos;

    ClientState(int index, RemoteHost host, ClientConnection connection) {
        this.index = index;
        this.host = host;
        this.connection = connection;
    }

    boolean hasReached(Stage wanted) {
        return stage.compareTo(wanted) >= 0;
    }

    void receive(Object message) {
        if (hasReached(Stage.DONE)) {
            return;
        }
        if (message instanceof RemoteBuild build) {
            build.requireOurs(host);
            machine = build.machine();
            stage = Stage.GREETED;
        } else if (message instanceof ClientMessage.Prepared prepared) {
            facts = prepared.facts();
            stage = Stage.PREPARED;
        } else if (message instanceof ClientMessage.Time told) {
            time = told;
        } else if (message instanceof ClientMessage.Reached reached) {
            stage = reached.stage();
        } else if (message instanceof ClientMessage.Began began) {
            lateNanos = began.lateNanos();
        } else if (message instanceof ClientMessage.Second second) {
            seconds.add(second);
        } else if (message instanceof ClientMessage.Done end) {
            done = end;
            stage = Stage.DONE;
        } else if (message instanceof ClientMessage.Failed failed) {
            failure = failed;
            stage = Stage.LOST;
        }
    }

    void giveUp(String cause) {
        receive(new ClientMessage.Failed(cause, false));
        connection.kill();
    }

    /** Whether it has sent its reading of that time, or never will. */
    boolean hasReported(long elapsedNanos) {
        return hasReached(Stage.PERIOD_ENDED)
                || covers(latest, elapsedNanos)
                || seconds.stream().anyMatch(second -> covers(second, elapsedNanos));
    }

    /** Makes its reading of that time the latest, and deposits the outcomes that it had reported by then. */
    void advanceTo(long elapsedNanos, TallyCollector collector) {
        while (!covers(latest, elapsedNanos) && !seconds.isEmpty()) {
            latest = seconds.remove();
            collector.deposit(latest.tally().unpack());
        }
    }

    private static boolean covers(ClientMessage.@Nullable Second second, long elapsedNanos) {
        return second != null && second.reading().elapsedNanos() >= elapsedNanos;
    }

    @Override
    public String toString() {
        return "client " + index + " on " + host;
    }
}
