package io.reachbench.server;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.net.Cluster;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.control.Message;
import io.reachbench.net.control.MessageCodec;
import io.reachbench.net.control.SlotRecord;
import io.reachbench.net.partition.Share;
import io.reachbench.net.wire.Shape;
import org.jspecify.annotations.Nullable;

/** One storage server. It takes client requests only from the switch, and control messages only from the controller. */
public final class Server implements Node, AutoCloseable {
    private final Cluster cluster;
    private final Partition partition;
    private final GroupCommit replies;
    private final ClientRequests clients;
    private final @Nullable RateCap cap;
    private final Bytes key = new Bytes();
    private final StoredRecord writtenBack = new StoredRecord();
    private final Counter requests;
    private final Counter writeBacks;
    private final Counter malformed;
    private final Counter strangers;

    /** Serves {@code share} from {@code engine}, which the caller closes after the server. */
    public Server(Settings settings, Cluster cluster, Share share, Engine engine, Environment environment) {
        this.cluster = cluster;
        requests = environment.counters().declare(Role.REQUESTS);
        writeBacks = environment.counters().declare("writeBacks");
        malformed = environment.counters().declare("malformed");
        strangers = environment.counters().declare("fromStrangers");
        partition = Partition.open(share, engine, settings.get(ServerSettings.VERSION_CHECK), environment.counters());
        replies = new GroupCommit(engine, settings.get(ServerSettings.BATCH), environment);
        clients = new ClientRequests(partition, replies, cluster.dataPlane(), environment);
        long rate = settings.get(ServerSettings.RATE);
        cap = rate == 0
                ? null
                : new RateCap(rate, (from, datagram, length) -> serve(from, datagram, length) ? 1 : 0, environment);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (from != cluster.dataPlane() && from != cluster.controller()) {
            strangers.increment();
        } else if (cap != null) {
            cap.enqueue(from, datagram, length);
        } else {
            serve(from, datagram, length);
        }
    }

    @Override
    public long tick() {
        long nextTurn = cap == null ? NEVER : cap.serveDue();
        replies.commit();
        return Math.min(nextTurn, clients.tick());
    }

    @Override
    public void close() {
        partition.snapshots().releaseAll();
    }

    /** Returns whether it was work that a rate cap counts. */
    private boolean serve(long from, byte[] datagram, int length) {
        boolean counted =
                from == cluster.dataPlane() ? serveClient(datagram, length) : serveController(datagram, length);
        replies.endRequest();
        return counted;
    }

    private boolean serveClient(byte[] datagram, int length) {
        ClientRequests.Outcome outcome = clients.serve(datagram, length);
        if (outcome == ClientRequests.Outcome.SERVED) {
            requests.increment();
        } else if (outcome == ClientRequests.Outcome.MALFORMED) {
            malformed.increment();
        }
        return outcome == ClientRequests.Outcome.SERVED;
    }

    private boolean serveController(byte[] datagram, int length) {
        Message message = MessageCodec.decode(datagram, length);
        Message reply;
        try {
            replies.requireHealthy();
            reply = answer(message);
        } catch (RunFailedException e) {
            reply = Message.Refused.because(e);
        }
        if (reply == null) {
            malformed.increment();
            return false;
        }
        MessageCodec.send(MessageCodec.id(datagram), reply, cluster.controller(), replies);
        return message instanceof Message.WriteBack;
    }

    private @Nullable Message answer(@Nullable Message message) {
        if (message instanceof Message.WriteBack writeBack) {
            return writeBack(writeBack.cut(), writeBack.record());
        } else if (message instanceof Message.TakeSnapshot take) {
            partition.snapshots().keep(take.cut(), take.keep());
            return new Message.Done();
        } else if (message instanceof Message.RaiseEpoch raise) {
            partition.ledger().raiseEpoch(raise.epoch());
            return new Message.ServerState(partition.ledger().epoch(), partition.share());
        }
        return null;
    }

    private Message writeBack(long cut, SlotRecord record) {
        partition.snapshots().reach(cut);
        int shape = record.deleted() ? Shape.ABSENT : Shape.BARE;
        writtenBack.set(
                record.version(),
                shape,
                record.value().array(),
                0,
                record.value().length());
        partition.store().write(key.set(record.key().array()), writtenBack);
        writeBacks.increment();
        return new Message.Done();
    }
}
