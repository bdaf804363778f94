package io.reachbench.server.batch;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.fragment.PartialMessages;
import io.reachbench.protocol.batch.Frame;
import io.reachbench.protocol.batch.Operations;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.store.GroupCommit;
import io.reachbench.server.store.RateCap;

/** A server that clients reach without a switch. It runs their batches on its own thread, and replies to the sender. */
public final class BatchServer implements Node {
    private final int partition;
    private final BatchStore store;
    private final GroupCommit replies;
    private final RateCap cap;
    private final PartialMessages partials = new PartialMessages();
    private final Frame request = new Frame();
    private final Frame reply = new Frame();
    private final Operations operations = new Operations();
    private final Bytes answers = new Bytes();
    private final Counter malformed;

    /** Serves {@code share} from {@code engine}, for up to {@code maxSessions} sessions at once. */
    public BatchServer(Settings settings, TokenRange share, Engine engine, int maxSessions, Environment environment) {
        partition = share.server();
        store = new BatchStore(engine, share, maxSessions, environment.counters());
        replies = new GroupCommit(engine, settings.get(ServerSettings.BATCH), environment);
        malformed = environment.counters().declare(Metrics.MALFORMED);
        cap = new RateCap(settings.get(ServerSettings.RATE), this::serve, environment);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        cap.receive(from, datagram, length);
    }

    @Override
    public long tick() {
        long nextDue = cap.serveDue();
        replies.commit();
        return nextDue;
    }

    /** Returns the number of operations served. */
    private int serve(long from, byte[] datagram, int length) {
        if (!request.parse(datagram, length) || request.partition() != partition) {
            malformed.increment();
            return 0;
        }
        Bytes message = partials.add(request.laneKey(from), request.content(datagram));
        if (message == null) {
            return 0;
        }
        boolean isBatch = request.kind() == Frame.BATCH && operations.open(message.array(), 0, message.length());
        if (!isBatch && request.kind() != Frame.OPEN) {
            malformed.increment();
            return 0;
        }
        try {
            replies.requireHealthy();
            int outcome = isBatch ? store.serve(request, operations, answers) : Frame.SERVED;
            if (outcome == BatchStore.STALE) {
                return 0;
            }
            reply.startReply(request, outcome);
            if (!isBatch) {
                reply.session(store.open(request.client(), answers));
            }
        } catch (RunFailedException e) {
            reply.startReply(request, Frame.FAILED);
            answers.set(Bytes.of(String.valueOf(e.getMessage())));
        }
        reply.send(answers, from, replies);
        replies.endRequest();
        return isBatch ? operations.count() : 0;
    }
}
