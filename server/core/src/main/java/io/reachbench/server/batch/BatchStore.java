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
 * Runs batches on one partition. It commits nothing itself. Given the same batches in the same order it does the
 * same, so it can be a replicated state machine. Replicas may differ in the old tombstones that their scans have
 * removed, which changes no record.
 */
public final class BatchStore {
    /** What {@link #serve} returns for a batch that is older than the last on its lane. It gets no reply. */
    public static final int STALE = -1;

    /** Reads beyond this size are deferred to a later batch. It leaves room for a client that expected smaller records. */
    private static final int MAX_REPLY_BYTES = 2 * Answers.FULL_BYTES;

    private final Engine engine;
    private final long lastToken;
    private final byte[] description;
    private final Sessions sessions;
    private final BatchWriter writer;
    private final TombstoneSweep scans;
    private final Bytes key = new Bytes();
    private final Bytes results = new Bytes();
    private final StoredRecord record = new StoredRecord();
    private final PageWriter pages = new PageWriter();
    private final Counter requests;
    private final Counter batches;
    private final Counter repeats;
    private final Counter refused;

    public BatchStore(Engine engine, TokenRange share, int maxSessions, Counters counters) {
        this(engine, share, maxSessions, true, counters);
    }

    /** A store that must equal its replicas. A put that only its own engine refuses is therefore a failure. */
    public static BatchStore replicated(Engine engine, TokenRange share, Counters counters) {
        return new BatchStore(engine, share, Sessions.MAX_OPEN, false, counters);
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
        results.clear();
        if (operations.writes() > 0) {
            if (!sessions.isOpen(request.session(), request.client())) {
                return Frame.EXPIRED;
            }
            long last = sessions.lastId(request.session(), request.lane());
            if (request.id() < last || request.id() < 1) {
                return STALE;
            } else if (request.id() == last) {
                repeats.increment();
                sessions.loadResults(request.session(), request.lane(), results);
            } else {
                writer.apply(operations, results);
                sessions.storeResults(request.session(), request.lane(), request.id(), results);
            }
        }
        return Frame.SERVED;
    }

    /** Returns how many operations were deferred. */
    private int answer(Operations operations, Bytes reply) {
        int writes = 0;
        int deferred = 0;
        boolean causeSent = false;
        operations.rewind();
        for (int i = 0; i < operations.count(); i++, operations.advance()) {
            if (!operations.isWrite() && reply.length() < MAX_REPLY_BYTES) {
                read(operations, reply);
                continue;
            }
            int code = !operations.isWrite()
                    ? Answers.DEFERRED
                    : writes < results.length() ? results.array()[writes++] : Answers.DONE;
            boolean sendsCause = code == Answers.REFUSED && !causeSent;
            int causeAt = sendsCause ? Math.min(operations.writes(), results.length()) : results.length();
            Answers.append(reply, code, results.array(), causeAt, results.length() - causeAt);
            causeSent |= sendsCause;
            deferred += code == Answers.DEFERRED ? 1 : 0;
            refused.add(code == Answers.REFUSED ? 1 : 0);
        }
        return deferred;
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
