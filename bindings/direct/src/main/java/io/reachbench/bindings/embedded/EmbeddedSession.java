package io.reachbench.bindings.embedded;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Status;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.codec.StoreCommand;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.store.FieldMerge;
import io.reachbench.server.store.StoredRecord;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs each operation on the client's thread as it is submitted. A write ends when its group has been committed. */
final class EmbeddedSession implements Session, Engine.Visitor {
    private final Engine engine;
    private final Runnable release;
    private final OperationCodec codec;
    private final List<Object> stripes;
    private final EmbeddedScans scans;
    private final BiConsumer<Bytes, Engine.Visitor> scanner;
    private final PendingCommits commits;
    private final StoreCommand command = new StoreCommand();
    private final StoredRecord record = new StoredRecord();
    private final FieldMerge fields = new FieldMerge();
    private final Counter requests;
    private @Nullable Operation scan;

    /**
     * @param stripes locks for the keys that are being written, or none if no write reads first
     * @param group the most writes that share a commit
     */
    EmbeddedSession(
            Engine engine,
            Runnable release,
            List<String> fieldNames,
            List<Object> stripes,
            EmbeddedScans scans,
            int group,
            Counters counters) {
        this.engine = engine;
        this.release = release;
        this.stripes = stripes;
        this.scans = scans;
        scanner = scans.on(engine);
        codec = new OperationCodec(fieldNames);
        commits = new PendingCommits(engine, group);
        requests = counters.declare(Metrics.REQUESTS);
    }

    @Override
    public void submit(Operation operation) {
        String fault = codec.encode(operation, command);
        if (fault != null) {
            operation.fail(Status.BAD_REQUEST, fault);
            return;
        }
        requests.increment();
        try {
            commits.requireHealthy();
            switch (command.op()) {
                case Op.GET -> {
                    record.load(engine, command.key());
                    codec.completeRead(
                            operation, record.shape(), record.array(), StoredRecord.CONTENT, record.contentLength());
                }
                case Op.SCAN -> scan(operation);
                default -> write(operation);
            }
        } catch (RunFailedException e) {
            operation.fail(Status.ERROR, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void poll(long maxWaitNanos) {
        commits.start();
        commits.await(maxWaitNanos);
    }

    @Override
    public void close() {
        release.run();
    }

    private void scan(Operation operation) {
        scan = operation;
        if (operation.scanLength() > 0) {
            scanner.accept(command.key(), this);
        }
        operation.complete(Status.OK);
    }

    @Override
    public boolean visit(Bytes key, Bytes stored) {
        Operation operation = Objects.requireNonNull(scan);
        int shape = StoredRecord.shapeOf(stored);
        int length = stored.length() - StoredRecord.CONTENT;
        if (shape == RecordShape.ABSENT) {
            scans.noteTombstone(key);
            return true;
        }
        return codec.addScanned(operation, key, shape, stored.array(), StoredRecord.CONTENT, length)
                && operation.resultCount() < operation.scanLength();
    }

    private void write(Operation operation) {
        if (stripes.isEmpty()) {
            put();
            commits.add(operation);
            return;
        }
        long hash = KeyDigest.low(command.key().array(), command.key().length());
        // Other threads see a put only once its commit has started, and would merge into the record before it.
        synchronized (stripes.get(Math.floorMod(hash, stripes.size()))) {
            put();
            commits.add(operation);
            commits.start();
        }
    }

    private void put() {
        Bytes content = command.content();
        StoredRecord written = command.op() == Op.PUT
                ? record.set(0, command.shape(), content.array(), 0, content.length())
                : fields.merge(record.load(engine, command.key()), 0, content.array(), 0, content.length());
        // No older write can arrive here, so a delete needs a tombstone only if the engine cannot remove.
        if (written.shape() != RecordShape.ABSENT || !engine.remove(command.key())) {
            engine.put(command.key(), written.bytes());
        }
    }
}
