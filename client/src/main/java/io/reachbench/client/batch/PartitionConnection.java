package io.reachbench.client.batch;

import io.reachbench.api.Status;
import io.reachbench.client.request.Request;
import io.reachbench.protocol.batch.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link BatchClient} keeps for one partition: its session, its lanes and the requests that wait for one. */
final class PartitionConnection {
    final int partition;
    /** What may share a batch. Replicas treat reads and writes differently, so there each has its own queue. */
    final List<Deque<Request>> queues;

    final List<OutstandingBatch> lanes = new ArrayList<>();
    /** 0 until the server has granted one. */
    long session;

    boolean opening;
    /** What a server said when it refused a session. */
    @Nullable
    String refusal;

    /** The lane freed last is used first, because the server stores an entry for each that ever wrote. */
    private final Deque<OutstandingBatch> free = new ArrayDeque<>();

    PartitionConnection(int partition, boolean separateWrites) {
        this.partition = partition;
        queues = separateWrites ? List.of(new ArrayDeque<>(), new ArrayDeque<>()) : List.of(new ArrayDeque<>());
    }

    void enqueue(Request request) {
        queues.get(request.writes() ? queues.size() - 1 : 0).add(request);
    }

    boolean hasWaiting() {
        return !queues.get(0).isEmpty() || !queues.get(queues.size() - 1).isEmpty();
    }

    boolean hasFreeLane() {
        return !free.isEmpty() || lanes.size() < Frame.MAX_LANES;
    }

    OutstandingBatch takeLane() {
        if (free.isEmpty()) {
            lanes.add(new OutstandingBatch(this, lanes.size()));
            return lanes.get(lanes.size() - 1);
        }
        return free.pop();
    }

    void release(OutstandingBatch batch) {
        batch.clear();
        free.push(batch);
    }

    /** Fails the requests that were never sent. */
    void failWaiting(Status status, String cause) {
        for (Deque<Request> waiting : queues) {
            for (int left = waiting.size(); left > 0; left--) {
                waiting.remove().failed(status, cause);
            }
        }
    }
}
