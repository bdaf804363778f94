package io.reachbench.client.udp;

import io.reachbench.api.Status;
import io.reachbench.net.batch.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** What a {@link BatchClient} keeps for one partition: its session, its lanes and the requests that wait for one. */
final class Link {
    final int partition;
    final Deque<Request> waiting = new ArrayDeque<>();
    final List<Batch> lanes = new ArrayList<>();
    /** 0 until the server has granted one. */
    long session;

    boolean opening;
    /** Why there is no session. */
    String obstacle = "";

    /** The lane freed last is used first, because the server stores an entry for each that ever wrote. */
    private final Deque<Batch> free = new ArrayDeque<>();

    Link(int partition) {
        this.partition = partition;
    }

    boolean hasFreeLane() {
        return !free.isEmpty() || lanes.size() < Frame.MAX_LANES;
    }

    Batch takeLane() {
        if (free.isEmpty()) {
            lanes.add(new Batch(this, lanes.size()));
            return lanes.get(lanes.size() - 1);
        }
        return free.pop();
    }

    void release(Batch batch) {
        batch.clear();
        free.push(batch);
    }

    /** Fails the requests that were never sent. */
    void failWaiting(Status status, String cause) {
        for (int left = waiting.size(); left > 0; left--) {
            waiting.remove().failed(status, cause);
        }
    }
}
