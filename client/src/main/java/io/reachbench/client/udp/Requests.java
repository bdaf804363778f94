package io.reachbench.client.udp;

import io.reachbench.api.Operation;
import io.reachbench.client.codec.OperationCodec;
import io.reachbench.net.partition.Partitioning;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Makes requests of operations, from pools. */
final class Requests {
    private final Carrier carrier;
    private final OperationCodec codec;
    private final @Nullable CachedKeyQueries queries;
    private final Deque<KeyRequest> spareRequests = new ArrayDeque<>();
    private final Deque<OperationScan> spareScans = new ArrayDeque<>();

    /** {@code queries} is null unless scans must read a switch's slots too. */
    Requests(Carrier carrier, OperationCodec codec, @Nullable CachedKeyQueries queries) {
        this.queries = queries;
        this.carrier = carrier;
        this.codec = codec;
    }

    void startOnKey(Operation operation) {
        (spareRequests.isEmpty() ? new KeyRequest(codec, spareRequests) : spareRequests.pop())
                .start(operation, carrier);
    }

    void startScan(Operation operation, Partitioning partitioning) {
        (spareScans.isEmpty() ? new OperationScan(carrier, partitioning, codec, queries, spareScans) : spareScans.pop())
                .begin(operation);
    }
}
