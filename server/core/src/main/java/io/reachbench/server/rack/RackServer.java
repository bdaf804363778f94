package io.reachbench.server.rack;

import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Settings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.partition.TokenRange;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.store.GroupCommit;
import io.reachbench.server.store.RateCap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One storage server. It takes client requests only from the switch, and control messages only from the controller. */
public final class RackServer implements Node, AutoCloseable {
    /** The most holders to read for one reply, which takes as many as fit. */
    private static final int HOLDERS_READ = 32;

    private final RackAddresses cluster;
    private final Clock clock;
    private final PartitionState partition;
    private final GroupCommit replies;
    private final ClientRequests clients;
    private final RateCap cap;
    private final WriteBacks writeBacks;
    private final Counter requests;

    private final Counter malformed;
    private final Counter fromOtherAddresses;

    /** Serves {@code share} from {@code engine}, which the caller closes after the server. */
    public RackServer(
            Settings settings,
            RackDesign design,
            RackAddresses cluster,
            TokenRange share,
            Engine engine,
            Environment environment) {
        this.cluster = cluster;
        clock = environment.clock();
        requests = environment.counters().declare(Metrics.REQUESTS);

        malformed = environment.counters().declare(Metrics.MALFORMED);
        fromOtherAddresses = environment.counters().declare(Metrics.FROM_STRANGERS);
        partition =
                PartitionState.open(share, engine, settings.get(ServerSettings.VERSION_CHECK), environment.counters());
        replies = new GroupCommit(engine, settings.get(ServerSettings.BATCH), environment);
        writeBacks = new WriteBacks(partition, environment.counters());
        clients = new ClientRequests(settings, design, partition, replies, cluster.dataPlane(), environment);
        cap = new RateCap(settings.get(ServerSettings.RATE), this::serve, environment);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (from != cluster.dataPlane() && from != cluster.controller()) {
            fromOtherAddresses.increment();
        } else {
            cap.receive(from, datagram, length);
        }
    }

    @Override
    public long tick() {
        long nextDue = cap.serveDue();
        boolean moreToRemove = removeTombstones();
        replies.commit();
        return Math.min(moreToRemove ? clock.nanos() : nextDue, clients.tick());
    }

    /** Returns whether more are due. */
    private boolean removeTombstones() {
        if (!partition.tombstones().areDue()) {
            return false;
        }
        try {
            replies.requireHealthy();
            partition.tombstones().removeSome();
            replies.endRequest();
            return partition.tombstones().areDue();
        } catch (RunFailedException e) {
            // A tombstone that stays does no harm, and the next request reports the engine's failure.
            return false;
        }
    }

    @Override
    public void close() {
        partition.snapshots().releaseAll();
    }

    /** Returns 1 for work that a rate cap counts, and otherwise 0. */
    private int serve(long from, byte[] datagram, int length) {
        boolean counted =
                from == cluster.dataPlane() ? serveClient(datagram, length) : serveController(datagram, length);
        replies.endRequest();
        return counted ? 1 : 0;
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
        return message instanceof Message.WriteBack || message instanceof Message.WriteBackPiece;
    }

    private @Nullable Message answer(@Nullable Message message) {
        if (message instanceof Message.WriteBack writeBack) {
            return writeBacks.store(writeBack);
        } else if (message instanceof Message.WriteBackPiece piece) {
            return writeBacks.store(piece);
        } else if (message instanceof Message.ReadCopy read) {
            return partition.copies().piece(read);
        } else if (message instanceof Message.TakeSnapshot take) {
            partition.snapshots().keep(take.cut(), take.keep());
            partition.copies().removeBefore(take.cut());
            return new Message.Done();
        } else if (message instanceof Message.RaiseEpoch raise) {
            partition.metadata().raiseEpoch(raise.epoch());
            return new Message.ServerState(partition.metadata().epoch(), partition.share());
        } else if (message instanceof Message.RaiseHorizon horizon) {
            partition.metadata().raiseHorizon(horizon.version());
            return new Message.Done();
        } else if (message instanceof Message.ReadHolders read) {
            List<RecordHolder> holders = new HolderList(partition.engine())
                    .from(read.firstIndex())
                    .limit(HOLDERS_READ)
                    .toList();
            return new Message.Holders(MessageCodec.page(holders, 0));
        } else if (message instanceof Message.StoreHolder change) {
            // A later controller has read the list, and would not know of this change.
            if (change.epoch() < partition.metadata().epoch()) {
                return new Message.Refused("a later epoch has begun");
            }
            new HolderList(partition.engine()).store(change);
            return new Message.Done();
        }
        return null;
    }
}
