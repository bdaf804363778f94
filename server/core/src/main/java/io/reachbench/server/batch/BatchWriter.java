package io.reachbench.server.batch;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.batch.Answers;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.store.FieldMerge;
import io.reachbench.server.store.StoredRecord;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies the writes of a batch. Updates are merged first, so that the puts follow each other with no read between them,
 * which is what an engine keeps together through a crash.
 */
final class BatchWriter {
    /** Small updates of large records could otherwise stage a gigabyte. */
    private static final int MAX_STAGED_BYTES = 4 << 20;

    private static final int MAX_CAUSE_BYTES = 500;
    private static final int NONE = -1;

    /** One write, ready for the engine. */
    private static final class Staged {
        final Bytes key = new Bytes();
        StoredRecord record = new StoredRecord();
        /** The earlier write of this batch that it was merged into. */
        int base;

        int code;
    }

    private final Engine engine;
    private final boolean mayRefuse;
    private final List<Staged> staged = new ArrayList<>();
    private final StoredRecord stored = new StoredRecord();
    private final FieldMerge fields = new FieldMerge();
    private int count;
    private String cause = "";

    BatchWriter(Engine engine, boolean mayRefuse) {
        this.mayRefuse = mayRefuse;
        this.engine = engine;
    }

    /**
     * Leaves {@code results} empty if every write was applied. Otherwise it holds each write's {@link Answers} code, and
     * then why the first refused one was.
     */
    void apply(Operations operations, Bytes results) {
        count = 0;
        cause = "";
        long bytes = 0;
        operations.rewind();
        for (int i = 0; i < operations.count(); i++, operations.advance()) {
            if (operations.isWrite()) {
                bytes += stage(operations, bytes < MAX_STAGED_BYTES);
            }
        }
        boolean allDone = true;
        results.clear();
        for (int i = 0; i < count; i++) {
            Staged write = staged.get(i);
            put(write);
            allDone &= write.code == Answers.DONE;
            results.append((byte) write.code);
        }
        byte[] text = cause.getBytes(StandardCharsets.UTF_8);
        if (allDone) {
            results.clear();
        } else {
            results.append(text, 0, Math.min(text.length, MAX_CAUSE_BYTES));
        }
    }

    /** Returns the size of the record. */
    private int stage(Operations operations, boolean hasRoom) {
        if (count == staged.size()) {
            staged.add(new Staged());
        }
        Staged write = staged.get(count);
        operations.copyKey(write.key);
        write.base = NONE;
        write.code = hasRoom ? Answers.DONE : Answers.DEFERRED;
        byte[] content = operations.array();
        if (hasRoom && operations.op() == Op.PUT) {
            write.record.set(0, operations.shape(), content, operations.contentOffset(), operations.contentLength());
        } else if (hasRoom) {
            write.base = latestWriteOf(write.key);
            StoredRecord base = write.base == NONE ? stored.load(engine, write.key) : staged.get(write.base).record;
            try {
                StoredRecord merged =
                        fields.merge(base, 0, content, operations.contentOffset(), operations.contentLength());
                write.record.bytes().set(merged.bytes());
            } catch (RunFailedException e) {
                refuse(write, e);
            }
        }
        count++;
        return write.code == Answers.DONE ? write.record.contentLength() : 0;
    }

    private int latestWriteOf(Bytes key) {
        int i = count - 1;
        while (i >= 0
                && (staged.get(i).code != Answers.DONE || staged.get(i).key.compare(key) != 0)) {
            i--;
        }
        return i;
    }

    private void put(Staged write) {
        if (write.code == Answers.DONE && write.base != NONE && staged.get(write.base).code != Answers.DONE) {
            write.code = Answers.DEFERRED;
        }
        if (write.code == Answers.DONE) {
            try {
                // No older write can arrive here, so a delete needs a tombstone only if the engine cannot remove.
                if (write.record.shape() != RecordShape.ABSENT || !engine.remove(write.key)) {
                    engine.put(write.key, write.record.bytes());
                }
            } catch (RunFailedException e) {
                if (!mayRefuse) {
                    throw e;
                }
                refuse(write, e);
            }
        }
        // Reusing a large buffer could keep a megabyte alive for each position in a batch.
        if (write.record.array().length > Answers.FULL_BYTES) {
            write.record = new StoredRecord();
        }
    }

    private void refuse(Staged write, RunFailedException why) {
        write.code = Answers.REFUSED;
        cause = cause.isEmpty() ? String.valueOf(why.getMessage()) : cause;
    }
}
