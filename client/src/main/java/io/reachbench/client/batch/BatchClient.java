package io.reachbench.client.batch;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.request.ClientNode;
import io.reachbench.client.request.ClientSize;
import io.reachbench.client.request.Request;
import io.reachbench.client.request.RequestFactory;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.protocol.batch.Answers;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.Op;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One client thread's protocol logic where there is no switch. It routes each request by its key, and sends those that
 * wait for one partition as a batch. It never waits to fill one, so a lone request leaves at once.
 */
public final class BatchClient implements ClientNode {
    public static final Setting<Integer> BATCH = Setting.integer(
            "batch", 64, 1, Operations.MAX_COUNT, "Most operations in one request. Large records make it smaller.");

    private final int batchLimit;
    private final int datagramLimit;
    private final PartitionConnection[] connections;
    private final Exchanges exchanges;
    private final RequestFactory requests;
    private final PartitionDiscovery discovery;
    private final Answers answers = new Answers();
    private final Counter batches;
    private int recordBytes;
    private int firstToSend;

    public BatchClient(
            Settings settings, Routes routes, List<String> fieldNames, ClientSize size, Environment environment) {
        batchLimit = settings.get(BATCH);
        datagramLimit = size.datagrams();
        recordBytes = size.recordBytes();
        connections = new PartitionConnection[routes.partitions()];
        Arrays.setAll(
                connections, partition -> new PartitionConnection(partition, routes instanceof Routes.Replicated));
        discovery = new PartitionDiscovery(connections.length);
        exchanges = routes instanceof Routes.Replicated replicated
                ? new GuidedExchanges(settings, replicated, connections, this, environment)
                : new FixedExchanges(settings, routes.addresses(), connections, this, environment);
        requests = new RequestFactory(this::route, new OperationCodec(fieldNames), null);
        batches = environment.counters().declare(Metrics.BATCHES);
    }

    @Override
    public @Nullable String notReadyReason() {
        // Requests can be routed only once every server has said which keys it stores.
        if (discovery.layout() != null) {
            return null;
        }
        PartitionConnection connection = connections[discovery.firstUnknown()];
        return connection.refusal != null ? connection.refusal : exchanges.noReplyReason(connection);
    }

    @Override
    public void submit(Operation operation) {
        PartitionLayout layout = discovery.layout();
        if (layout == null) {
            operation.fail(Status.TIMEOUT, "not sent: " + notReadyReason());
        } else if (operation.kind() == Operation.Kind.SCAN) {
            requests.startScan(operation, layout.partitioning());
        } else {
            requests.startOnKey(operation);
        }
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        exchanges.receive(from, datagram, length);
    }

    @Override
    public long tick() {
        exchanges.sweep();
        // Starting where the budget ran out last time, so that no partition starves.
        for (int i = 0, start = firstToSend; i < connections.length; i++) {
            PartitionConnection connection = connections[(start + i) % connections.length];
            if (!sendWaiting(connection)) {
                firstToSend = connection.partition;
                break;
            }
        }
        return exchanges.tick();
    }

    private void route(Request request) {
        PartitionLayout layout = Objects.requireNonNull(discovery.layout());
        connections[connections.length == 1 ? 0 : layout.serverOf(request.token(layout.partitioning()))].enqueue(
                request);
    }

    /** Returns false if the budget of datagrams held something back. */
    private boolean sendWaiting(PartitionConnection connection) {
        if (connection.session == 0) {
            if (!connection.opening
                    && connection.hasFreeLane()
                    && (discovery.layout() == null || connection.hasWaiting())) {
                connection.opening = true;
                exchanges.start(connection.takeLane(), Frame.OPEN, 0);
            }
            return true;
        }
        while (connection.hasWaiting() && connection.hasFreeLane()) {
            if (exchanges.datagramsInFlight() >= datagramLimit) {
                return false;
            }
            for (int i = 0; i < connection.queues.size(); i++) {
                if (!connection.queues.get(i).isEmpty() && connection.hasFreeLane()) {
                    sendBatch(connection.queues.get(i), connection.takeLane());
                }
            }
        }
        return true;
    }

    private void sendBatch(Deque<Request> waiting, OutstandingBatch batch) {
        int replyBytes = 0;
        do {
            Request request = waiting.remove();
            batch.requests.add(request);
            Operations.append(batch.message, request.op(), request.shape(), request.key(), request.content());
            replyBytes += request.expectedReplyBytes(recordBytes);
        } while (!waiting.isEmpty()
                && batch.requests.size() < batchLimit
                && Math.max(batch.message.length(), replyBytes) < Answers.FULL_BYTES);
        batches.increment();
        exchanges.start(batch, Frame.BATCH, replyBytes);
    }

    /** Ends a batch with its reply. Returns false if that is malformed, which leaves the batch outstanding. */
    boolean replied(OutstandingBatch batch, int outcome, long session, Bytes message) {
        if (outcome == Frame.FAILED) {
            batch.connection.refusal = "a server failed: " + message;
            fail(batch, Status.ERROR, Status.ERROR, batch.connection.refusal);
        } else if (batch.kind == Frame.OPEN) {
            return outcome == Frame.SERVED && opened(batch.connection, session, message);
        } else if (outcome == Frame.EXPIRED) {
            expired(batch);
        } else {
            return outcome == Frame.SERVED && answered(batch, message);
        }
        return true;
    }

    /** Ends a batch that is out of retries. As after a reply, its lane is freed afterwards. */
    void unanswered(OutstandingBatch batch, String cause) {
        fail(batch, Status.TIMEOUT, Status.UNKNOWN, cause);
    }

    private boolean opened(PartitionConnection connection, long session, Bytes share) {
        if (session < 1 || !discovery.learn(connection.partition, share)) {
            return false;
        }
        connection.session = session;
        connection.opening = false;
        return true;
    }

    /** An earlier copy may have been applied before the server forgot the session, so the writes cannot go again. */
    private void expired(OutstandingBatch batch) {
        if (batch.session == batch.connection.session) {
            batch.connection.session = 0;
        }
        for (Request request : batch.requests) {
            if (request.writes()) {
                request.failed(Status.UNKNOWN, "the server lost this client's session while the write was outstanding");
            } else {
                batch.connection.enqueue(request);
            }
        }
    }

    private boolean answered(OutstandingBatch batch, Bytes message) {
        int count = batch.requests.size();
        boolean wellFormed = answers.open(message, count);
        for (int i = 0; wellFormed && i < count; i++, answers.advance()) {
            wellFormed = answers.isValidFor(batch.requests.get(i).op());
        }
        answers.rewind();
        String refusal = null;
        for (int i = 0; wellFormed && i < count; i++, answers.advance()) {
            Request request = batch.requests.get(i);
            if (answers.code() == Answers.DEFERRED) {
                batch.connection.enqueue(request);
            } else if (answers.code() == Answers.REFUSED) {
                refusal = refusal != null
                        ? refusal
                        : "a server refused a write: "
                                + new String(
                                        answers.array(), answers.offset(), answers.length(), StandardCharsets.UTF_8);
                request.failed(Status.ERROR, refusal);
            } else {
                recordBytes = Math.max(recordBytes, request.op() == Op.GET ? answers.length() : 0);
                request.answered(false, answers.code(), answers.array(), answers.offset(), answers.length());
            }
        }
        return wellFormed;
    }

    private static void fail(OutstandingBatch batch, Status ofReads, Status ofWrites, String cause) {
        batch.requests.forEach(request -> request.failed(request.writes() ? ofWrites : ofReads, cause));
        if (batch.kind == Frame.OPEN) {
            batch.connection.opening = false;
            batch.connection.failWaiting(ofReads, "not sent: " + cause);
        }
    }
}
