package io.reachbench.server.batch;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.protocol.batch.Answers;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.ScanPage;
import io.reachbench.server.store.PageWriter;
import io.reachbench.server.store.StoredRecord;
import io.reachbench.server.store.TombstoneSweep;

/**
 * One partition's answer to batches. It commits nothing itself. Given the same batches in the same order it does the
 * same, so it can be a replicated state machine. Replicas may differ in the old tombstones that their scans have
 * removed, which changes no record.
 */
public final class BatchStore {
    /** What {@link #serve} returns for a batch that its lane has left behind, and that gets no reply. */
    public static final int STALE = -1;

    /** Reads beyond this are put off. It leaves room for a client that expected smaller records. */
    private static final int MAX_REPLY_BYTES = 2 * Answers.FULL_BYTES;

    private final Engine engine;
    private final long lastToken;
    private final byte[] description;
    private final Sessions sessions;
    private final BatchWriter writer;
    private final TombstoneSweep scans;
    private final Bytes key = new Bytes();
    private final Bytes verdict = new Bytes();
    private final StoredRecord record = new StoredRecord();
    private final PageWriter pages = new PageWriter();
    private final Counter requests;
    private final Counter batches;
    private final Counter repeats;
    private final Counter refused;

    public BatchStore(Engine engine, TokenRange share, int maxSessions, Counters counters) {
        this(engine, share, maxSessions, true, counters);
    }

    /** One of several that must stay equal. So a put that its engine alone refuses is a failure, and not an answer. */
    public static BatchStore replicated(Engine engine, TokenRange share, Counters counters) {
        return new BatchStore(engine, share, Sessions.SEATS, false, counters);
    }

    private BatchStore(Engine engine, TokenRange share, int maxSessions, boolean mayRefuse, Counters counters) {
        description = MessageCodec.encode(0, new Message.ServerState(0, share));
        this.engine = engine;
        lastToken = share.lastToken();
        sessions = new Sessions(engine, maxSessions);
        writer = new BatchWriter(engine, mayRefuse);
        scans = new TombstoneSweep(engine);
        requests = counters.declare(Metrics.REQUESTS);
        batches = counters.declare(Metrics.BATCHES);
        repeats = counters.declare(Metrics.REPEATED_BATCHES);
        refused = counters.declare(Metrics.FAILED_REQUESTS);
    }

    /** Returns the number of the client's new session, and fills {@code reply} with this partition's share. */
    public long open(long client, Bytes reply) {
        reply.set(description);
        return sessions.open(client);
    }

    /**
     * Applies a batch's writes unless it has before, and fills {@code reply} with its answers.
     *
     * @return {@link Frame#SERVED}, {@link Frame#EXPIRED} or {@link #STALE}
     * @throws RunFailedException if the engine fails
     */
    public int serve(Frame request, Operations operations, Bytes reply) {
        reply.clear();
        int outcome = write(request, operations);
        if (outcome == Frame.SERVED) {
            batches.increment();
            requests.add(operations.count() - answer(operations, reply));
        }
        return outcome;
    }

    /** As {@link #serve}, for a replica that does not answer. The batch was work for it too, and is counted. */
    public void follow(Frame request, Operations operations) {
        if (write(request, operations) == Frame.SERVED) {
            batches.increment();
            requests.add(operations.count());
        }
    }

    /** Call when the engine's content has been replaced. */
    public void forgetSessions() {
        sessions.forget();
    }

    private int write(Frame request, Operations operations) {
        verdict.clear();
        if (operations.writes() > 0) {
            if (!sessions.isOpen(request.session(), request.client())) {
                return Frame.EXPIRED;
            }
            long last = sessions.lastId(request.session(), request.lane());
            if (request.id() < last || request.id() < 1) {
                return STALE;
            } else if (request.id() == last) {
                repeats.increment();
                sessions.recall(request.session(), request.lane(), verdict);
            } else {
                writer.apply(operations, verdict);
                sessions.note(request.session(), request.lane(), request.id(), verdict);
            }
        }
        return Frame.SERVED;
    }

    /** Returns how many were put off. */
    private int answer(Operations operations, Bytes reply) {
        int writes = 0;
        int putOff = 0;
        boolean explained = false;
        operations.rewind();
        for (int i = 0; i < operations.count(); i++, operations.advance()) {
            if (!operations.isWrite() && reply.length() < MAX_REPLY_BYTES) {
                read(operations, reply);
                continue;
            }
            int code = !operations.isWrite()
                    ? Answers.DEFERRED
                    : writes < verdict.length() ? verdict.array()[writes++] : Answers.DONE;
            boolean explains = code == Answers.REFUSED && !explained;
            int causeAt = explains ? Math.min(operations.writes(), verdict.length()) : verdict.length();
            Answers.append(reply, code, verdict.array(), causeAt, verdict.length() - causeAt);
            explained |= explains;
            putOff += code == Answers.DEFERRED ? 1 : 0;
            refused.add(code == Answers.REFUSED ? 1 : 0);
        }
        return putOff;
    }

    private void read(Operations operations, Bytes reply) {
        operations.copyKey(key);
        if (operations.op() == Op.GET) {
            record.load(engine, key);
            Answers.append(reply, record.shape(), record.array(), StoredRecord.CONTENT, record.contentLength());
        } else {
            Bytes page =
                    pages.start(ScanPage.requestedLimit(operations.array(), operations.contentOffset()), lastToken);
            scans.scan(key, pages);
            Answers.append(reply, Answers.DONE, page.array(), 0, page.length());
        }
    }
}
