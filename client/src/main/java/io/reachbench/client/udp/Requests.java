package io.reachbench.client.udp;

import io.reachbench.api.Operation;
import io.reachbench.client.codec.OperationCodec;
import io.reachbench.net.partition.Partitioning;
import java.util.ArrayDeque;
import java.util.Deque;

/** Makes requests of operations, from pools. */
final class Requests {
    private final Carrier carrier;
    private final OperationCodec codec;
    private final Deque<KeyRequest> spareRequests = new ArrayDeque<>();
    private final Deque<OperationScan> spareScans = new ArrayDeque<>();

    Requests(Carrier carrier, OperationCodec codec) {
        this.carrier = carrier;
        this.codec = codec;
    }

    void startOnKey(Operation operation) {
        (spareRequests.isEmpty() ? new KeyRequest(codec, spareRequests) : spareRequests.pop())
                .start(operation, carrier);
    }

    void startScan(Operation operation, Partitioning partitioning) {
        (spareScans.isEmpty() ? new OperationScan(carrier, partitioning, codec, spareScans) : spareScans.pop())
                .begin(operation);
    }
}
