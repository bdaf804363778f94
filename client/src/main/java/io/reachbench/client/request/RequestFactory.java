package io.reachbench.client.request;

import io.reachbench.api.Operation;
import io.reachbench.client.codec.OperationCodec;
import io.reachbench.protocol.partition.Partitioning;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Makes requests of operations, from pools. */
public final class RequestFactory {
    private final RequestSender carrier;
    private final OperationCodec codec;
    private final @Nullable CachedKeyQueries queries;
    private final Deque<KeyRequest> spareRequests = new ArrayDeque<>();
    private final Deque<OperationScan> spareScans = new ArrayDeque<>();

    /** {@code queries} is null unless scans must read a switch's slots too. */
    public RequestFactory(RequestSender carrier, OperationCodec codec, @Nullable CachedKeyQueries queries) {
        this.queries = queries;
        this.carrier = carrier;
        this.codec = codec;
    }

    public void startOnKey(Operation operation) {
        (spareRequests.isEmpty() ? new KeyRequest(codec, spareRequests) : spareRequests.pop())
                .start(operation, carrier);
    }

    public void startScan(Operation operation, Partitioning partitioning) {
        (spareScans.isEmpty() ? new OperationScan(carrier, partitioning, codec, queries, spareScans) : spareScans.pop())
                .begin(operation);
    }
}
