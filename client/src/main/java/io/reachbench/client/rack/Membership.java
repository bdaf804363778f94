package io.reachbench.client.rack;

import io.reachbench.client.request.CachedKeyQueries;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.Message.Lease;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.RecordFolder;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The client's side of its protocol with the controller: it leases lanes, learns what snapshots have covered, and hands
 * over its preserved records when a new epoch begins. The client drives all this with heartbeats, so a controller that
 * has just restarted needs no list of clients.
 */
final class Membership {
    static final long HEARTBEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Environment environment;
    private final long controllerAddress;
    private final ControlPeer controller;
    private final int laneCount;
    private final SwitchLanes lanes;
    private final PreservedRecords preserved;
    private final long client;
    private final RecordFolder folder;
    private final RecordUploads uploads;
    private final CachedKeyQueries queries;
    private final Counter malformed;
    private @Nullable Lease lease;
    private @Nullable String refusal;
    private boolean handingOver;
    private long writesEnded;
    private long awaitedCovered;
    private long startedBeforeCovered;
    private boolean closing;
    private long nextHeartbeat;
    private long lastProgress;

    Membership(
            long controllerAddress,
            int laneCount,
            SwitchLanes lanes,
            RecordStore store,
            PreservedRecords preserved,
            CachedKeyQueries queries,
            Environment environment) {
        this.queries = queries;
        this.controllerAddress = controllerAddress;
        this.laneCount = laneCount;
        this.lanes = lanes;
        this.preserved = preserved;
        this.environment = environment;
        controller = new ControlPeer(controllerAddress, RecordUploads.WINDOW, 2 * HEARTBEAT_NANOS, environment);
        client = store.client();
        folder = store.folder();
        uploads = new RecordUploads(controller, environment.counters());
        malformed = environment.counters().declare(Metrics.MALFORMED);
    }

    long client() {
        return client;
    }

    ControlPeer controller() {
        return controller;
    }

    @Nullable
    Lease lease() {
        return lease;
    }

    /** Why requests cannot be sent now, or null if they can. */
    @Nullable
    String notReadyReason() {
        if (lease == null) {
            return "the controller at " + Address.text(controllerAddress)
                    + (refusal == null ? " does not answer, or cannot reach every other role" : " refuses: " + refusal);
        } else if (!lease.open() || handingOver) {
            return "the cluster is recovering";
        }
        return preserved.makeRoom();
    }

    boolean isRefused() {
        return lease == null && refusal != null;
    }

    /** Why the controller has said, since it last made progress, that it cannot make the records safe. */
    @Nullable
    String refusal() {
        return refusal;
    }

    /** Starts asking for a snapshot that covers this client's records. */
    void beginClosing(long now) {
        closing = true;
        queries.abandon();
        nextHeartbeat = now;
        lastProgress = now;
    }

    /** When the controller last made progress in saving records. */
    long lastProgress() {
        return lastProgress;
    }

    /** Frees the lanes. If this is lost, the lease runs out instead. */
    void leave() {
        MessageCodec.send(0, new Message.Leave(client), controllerAddress, environment.transport());
    }

    void receive(byte[] datagram, int length) {
        Message message = MessageCodec.decode(datagram, length);
        if (message == null) {
            malformed.increment();
        } else if (message instanceof Lease granted) {
            accept(granted, environment.clock().nanos());
        } else if (message instanceof Message.Challenge challenge) {
            if (challenge.role() == controllerAddress && challenge.client() == client) {
                MessageCodec.send(0, new Message.Proof(challenge), controllerAddress, environment.transport());
            }
        } else if (!controller.answer(MessageCodec.id(datagram), message)
                && !queries.receive(MessageCodec.id(datagram), message)
                && message instanceof Message.Refused refused) {
            refusal = refused.cause();
        }
    }

    long tick(long now) {
        if (now >= nextHeartbeat) {
            nextHeartbeat = now + HEARTBEAT_NANOS;
            int settledIn = lease == null || handingOver ? 0 : lease.epoch();
            boolean wantsSnapshot = closing ? preserved.size() > 0 : preserved.needsSnapshot();
            Message heartbeat = new Message.Heartbeat(
                    client, laneCount, settledIn, wantsSnapshot ? preserved.highest() : 0, writesEnded(), folder);
            MessageCodec.send(0, heartbeat, controllerAddress, environment.transport());
        }
        return Math.min(nextHeartbeat, controller.tick(now));
    }

    private void accept(Lease granted, long now) {
        Lease last = lease;
        int order = last == null ? 1 : compare(granted, last);
        if (granted.client() != client || order < 0) {
            return;
        }
        if (last == null || granted.epoch() != last.epoch()) {
            // An upload that is under way already has every record, since nothing is sent meanwhile.
            if (!handingOver) {
                handOverAll();
            }
            nextHeartbeat = now;
        }
        if (order > 0) {
            lanes.adopt(granted, now);
        }
        if (last == null || granted.progress() != last.progress()) {
            lastProgress = now;
            refusal = null;
        }
        preserved.cover(granted.covered());
        queries.cover(granted.covered());
        // An overtaken copy of the same lease must not close the switch again.
        if (order > 0 || granted.open()) {
            lease = granted;
        }
    }

    /** The records stay preserved until the servers have them, since this client may die before that. */
    private void handOverAll() {
        long highest = preserved.highest();
        handingOver = true;
        uploads.send(preserved.all(), () -> {
            preserved.cover(highest);
            handingOver = false;
            nextHeartbeat = 0;
        });
    }

    /**
     * A write that is started after a version is known to be covered gets a higher one, so only those before it count.
     */
    private long writesEnded() {
        if (!lanes.awaitsWriteUpTo(startedBeforeCovered)) {
            writesEnded = awaitedCovered;
            awaitedCovered = queries.covered();
            startedBeforeCovered = lanes.lastStarted();
        }
        return writesEnded;
    }

    private static int compare(Lease a, Lease b) {
        return a.epoch() != b.epoch() ? Integer.compare(a.epoch(), b.epoch()) : Integer.compare(a.number(), b.number());
    }
}
