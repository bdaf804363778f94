package io.reachbench.client.request;

import io.reachbench.api.Operation;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.partition.Partitioning;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Turns operations into requests, reusing those that have ended. */
public final class RequestFactory {
    private final RequestSender sender;
    private final OperationCodec codec;
    private final @Nullable CachedKeyQueries queries;
    private final Deque<KeyRequest> spareRequests = new ArrayDeque<>();
    private final Deque<OperationScan> spareScans = new ArrayDeque<>();

    /** {@code queries} is null unless scans must read a switch's slots too. */
    public RequestFactory(RequestSender sender, OperationCodec codec, @Nullable CachedKeyQueries queries) {
        this.queries = queries;
        this.sender = sender;
        this.codec = codec;
    }

    public void startOnKey(Operation operation) {
        (spareRequests.isEmpty() ? new KeyRequest(codec, spareRequests) : spareRequests.pop()).start(operation, sender);
    }

    public void startScan(Operation operation, Partitioning partitioning) {
        (spareScans.isEmpty() ? new OperationScan(sender, partitioning, codec, queries, spareScans) : spareScans.pop())
                .begin(operation);
    }
}
