package io.reachbench.client.udp;

import io.reachbench.net.Address;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.control.Message;
import io.reachbench.net.control.Message.Lease;
import io.reachbench.net.control.MessageCodec;
import io.reachbench.net.control.Peer;
import io.reachbench.net.control.SlotRecord;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The client's dealings with the controller: it leases lanes, hears what snapshots have covered, and hands over its
 * preserved records when a new epoch begins. The client drives all this with heartbeats, so a controller that has just
 * restarted needs no list of clients.
 */
final class Membership {
    static final long HEARTBEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final int HANDOVER_WINDOW = 64;
    private static final int HANDOVER_BYTES = 1400;

    /** At least what a record takes in a message besides its key and value. */
    private static final int RECORD_OVERHEAD_BYTES = 16;

    private final Environment environment;
    private final long controllerAddress;
    private final Peer controller;
    private final int laneCount;
    private final Lanes lanes;
    private final PreservedRecords preserved;
    private final long client;
    private final Counter handedOver;
    private final Counter malformed;
    private @Nullable Lease lease;
    private @Nullable String refusal;
    private int handOversLeft;
    private boolean closing;
    private long nextHeartbeat;
    private long lastProgress;

    Membership(
            long controllerAddress, int laneCount, Lanes lanes, PreservedRecords preserved, Environment environment) {
        this.controllerAddress = controllerAddress;
        this.laneCount = laneCount;
        this.lanes = lanes;
        this.preserved = preserved;
        this.environment = environment;
        controller = new Peer(controllerAddress, HANDOVER_WINDOW, 2 * HEARTBEAT_NANOS, environment);
        client = environment.random().nextLong();
        handedOver = environment.counters().declare("recordsHandedOver");
        malformed = environment.counters().declare("malformed");
    }

    long client() {
        return client;
    }

    Peer controller() {
        return controller;
    }

    @Nullable
    Lease lease() {
        return lease;
    }

    /** Why requests cannot be sent now, or null if they can. */
    @Nullable
    String obstacle() {
        if (lease == null) {
            return "the controller at " + Address.text(controllerAddress)
                    + (refusal == null ? " does not answer, or cannot reach every other role" : " refuses: " + refusal);
        } else if (!lease.open() || handOversLeft > 0) {
            return "the cluster is recovering";
        }
        return preserved.size() < 2 * PreservedRecords.SOFT_LIMIT ? null : "too many writes await a snapshot";
    }

    boolean isRefused() {
        return lease == null && refusal != null;
    }

    /** Why the controller has said, since it last got anywhere, that it cannot make the records safe. */
    @Nullable
    String refusal() {
        return refusal;
    }

    /** Starts asking for a snapshot that covers this client's records. */
    void beginClosing(long now) {
        closing = true;
        nextHeartbeat = now;
        lastProgress = now;
    }

    /** How many records would be lost if the switch and this client both died now. */
    int recordsAtRisk() {
        return preserved.size() + handOversLeft;
    }

    /** When the controller last got on with making records safe. */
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
                && message instanceof Message.Refused refused) {
            refusal = refused.cause();
        }
    }

    long tick(long now) {
        if (now >= nextHeartbeat) {
            nextHeartbeat = now + HEARTBEAT_NANOS;
            int settledIn = lease == null || handOversLeft > 0 ? 0 : lease.epoch();
            boolean wantsSnapshot = closing ? preserved.size() > 0 : preserved.size() >= PreservedRecords.SOFT_LIMIT;
            Message heartbeat =
                    new Message.Heartbeat(client, laneCount, settledIn, wantsSnapshot ? preserved.highest() : 0);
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
            handOverAll(preserved.takeAll());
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
        // An overtaken copy of the same lease must not close the switch again.
        if (order > 0 || granted.open()) {
            lease = granted;
        }
    }

    /** The switch stays closed until this is done, so each datagram is filled. */
    private void handOverAll(List<SlotRecord> records) {
        int first = 0;
        int bytes = 0;
        for (int i = 0; i < records.size(); i++) {
            int size = records.get(i).key().length() + records.get(i).value().length() + RECORD_OVERHEAD_BYTES;
            if (bytes + size > HANDOVER_BYTES) {
                handOver(records.subList(first, i));
                first = i;
                bytes = 0;
            }
            bytes += size;
        }
        if (first < records.size()) {
            handOver(records.subList(first, records.size()));
        }
    }

    private void handOver(List<SlotRecord> records) {
        int count = records.size();
        handOversLeft += count;
        controller.ask(new Message.HandOver(records), Message.Done.class, done -> {
            handedOver.add(count);
            handOversLeft -= count;
            if (handOversLeft == 0) {
                nextHeartbeat = 0;
            }
        });
    }

    private static int compare(Lease a, Lease b) {
        return a.epoch() != b.epoch() ? Integer.compare(a.epoch(), b.epoch()) : Integer.compare(a.number(), b.number());
    }
}
