package io.reachbench.client.request;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.codec.StoreCommand;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.partition.Partitioning;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.RecordShape;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A scan that a workload asked for. It returns to its pool when it ends.
 *
 * <p>It sees every write that was acknowledged before it began. The switch marks its requests with the version of the
 * last absorbed write. If the servers had that one when the scan began, their pages are enough. Otherwise the
 * controller names the cached keys of the range, and those are read through the switch.
 */
final class OperationScan extends Scan {
    private static final long NOT_ASKED = -1;

    private final class SlotRead extends Request {
        SlotRead(Blob cached) {
            key().set(cached.array());
            setOp(Op.GET, RecordShape.ABSENT);
        }

        @Override
        public void answered(boolean hit, int recordShape, byte[] reply, int offset, int length) {
            fromSlots.put(Blob.of(key()), new SlotValue(recordShape, Blob.of(reply, offset, length)));
            stepEnded();
        }

        @Override
        public void failed(Status status, String cause) {
            stepFailed(status, cause);
        }
    }

    /** Null if slots are not to be read. */
    private final @Nullable CachedKeyQueries queries;

    private final OperationCodec codec;
    private final Deque<OperationScan> pool;
    private final StoreCommand command = new StoreCommand();
    private @Nullable Operation operation;
    private long coveredAtStart;
    private long deadline;
    private int lastKeysRead;

    OperationScan(
            RequestSender sender,
            Partitioning partitioning,
            OperationCodec codec,
            @Nullable CachedKeyQueries queries,
            Deque<OperationScan> pool) {
        super(sender, partitioning);
        this.queries = queries;
        this.codec = codec;
        this.pool = pool;
    }

    void begin(Operation newOperation) {
        operation = newOperation;
        String fault = codec.encode(newOperation, command);
        if (fault == null) {
            coveredAtStart = queries == null ? 0 : queries.covered();
            deadline = NOT_ASKED;
            lastKeysRead = 0;
            start(command.key(), newOperation.scanLength(), 0);
        } else {
            ended(Status.BAD_REQUEST, fault);
        }
    }

    @Override
    void firstPageCame(long mark) {
        // A program that does not mark scans leaves 0. A mark is a stamp with its low bit set.
        if (queries != null && (mark == 0 || mark - 1 > coveredAtStart)) {
            unreadSlots = Blob.of(command.key());
        }
    }

    @Override
    void readSlots(Blob from, Blob through, long limit) {
        CachedKeyQueries controller = Objects.requireNonNull(queries);
        deadline = deadline == NOT_ASKED ? controller.deadline() : deadline;
        beginStep();
        // Keys that turn out absent bring the scan no nearer its end, so each further question asks for more.
        int keys = Math.max((int) limit, 2 * lastKeysRead);
        controller.ask(new Message.ReadCachedKeys(coveredAtStart, from, through, keys), deadline, this);
    }

    void cachedKeys(Message.CachedKeys answer) {
        deadline = NOT_ASKED;
        lastKeysRead = answer.keys().size();
        unreadSlots = answer.next().length() == 0 ? null : answer.next();
        for (Blob cached : answer.keys()) {
            beginStep();
            new SlotRead(cached).submitTo(sender);
        }
        stepEnded();
    }

    void scanAgain() {
        coveredAtStart = Objects.requireNonNull(queries).covered();
        Blob from = Objects.requireNonNull(unreadSlots);
        command.key().set(from.array());
        restart(from);
        stepEnded();
    }

    @Override
    protected boolean visit(Bytes storedKey, int shape, byte[] record, int offset, int length) {
        return codec.addScanned(Objects.requireNonNull(operation), storedKey, shape, record, offset, length);
    }

    @Override
    protected void ended(Status status, @Nullable String cause) {
        Operation scan = Objects.requireNonNull(operation);
        operation = null;
        pool.push(this);
        if (cause == null) {
            scan.complete(status);
        } else {
            scan.fail(status, cause);
        }
    }
}
