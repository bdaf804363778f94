package io.reachbench.controller;

import io.reachbench.net.Transport;
import io.reachbench.net.control.Blob;
import io.reachbench.net.control.Message;
import io.reachbench.net.control.MessageCodec;
import io.reachbench.net.control.SlotRecord;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers the clients during one epoch, from the moment it is raised. */
final class ClientDesk {
    /** Clients repeat a hand-over that finds no room. */
    private static final int MAX_HAND_OVERS_IN_FLIGHT = 4096;

    private static final int MAX_KEYS_REMEMBERED = 100_000;

    private record HandOverId(long from, long id) {}

    private final int epoch;
    private final Plan plan;
    private final Members members;
    private final Servers servers;
    private final Transport transport;
    private final Tally tally;
    private final Set<HandOverId> handOvers = new HashSet<>();

    /** Clients mostly keep the same hot keys, and only each key's highest record needs writing. */
    private final Map<Blob, Long> highestStored = new HashMap<>();

    private @Nullable Snapshots snapshots;
    private long announced;

    ClientDesk(int epoch, Plan plan, Members members, Servers servers, Transport transport, Tally tally) {
        this.epoch = epoch;
        this.plan = plan;
        this.members = members;
        this.servers = servers;
        this.transport = transport;
        this.tally = tally;
        members.renumber();
        members.all().forEach(this::sendLease);
    }

    /** Tells the clients that the switch is open. */
    void open(Snapshots ofThisEpoch) {
        snapshots = ofThisEpoch;
        highestStored.clear();
    }

    boolean allSettled() {
        return members.all().stream().allMatch(member -> member.settledIn >= epoch);
    }

    /** Announces what has changed. Call after every event. */
    void advance() {
        if (snapshots == null) {
            return;
        }
        Snapshots.Hold hold = snapshots.currentHold();
        if (hold != null && !members.isMember(hold.client)) {
            snapshots.release();
        }
        if (snapshots.covered() != announced) {
            announced = snapshots.covered();
            members.all().forEach(this::sendLease);
        }
    }

    void heartbeat(Members.Member member, long wantCovered) {
        if (snapshots != null) {
            snapshots.wantCovered(wantCovered);
        }
        sendLease(member);
    }

    /** Answers any other message from a client. One that it cannot answer yet will be repeated. */
    void receive(long from, long id, Message message) {
        if (message instanceof Message.HandOver handOver) {
            handOver(from, id, handOver.record());
        } else if (message instanceof Message.Hold request) {
            Snapshots.Hold hold =
                    snapshots != null && members.isMember(request.client()) ? snapshots.hold(request.client()) : null;
            if (hold != null && hold.client == request.client() && hold.ready) {
                MessageCodec.send(id, new Message.Held(hold.cut), from, transport);
            }
        } else if (message instanceof Message.ReadHeldSlots read) {
            Snapshots.Hold hold = snapshots == null ? null : snapshots.currentHold();
            Message reply = hold != null && hold.ready && hold.cut == read.cut()
                    ? new Message.HeldSlots(MessageCodec.page(hold.readableSlots, read.offset(), SlotRecord.class))
                    : new Message.Refused("the snapshot is gone: the switch or the controller was restarted");
            MessageCodec.send(id, reply, from, transport);
        } else {
            tally.malformed.increment();
        }
    }

    private void handOver(long from, long id, SlotRecord record) {
        HandOverId handOver = new HandOverId(from, id);
        if (record.version() <= highestStored.getOrDefault(record.key(), 0L)) {
            MessageCodec.send(id, new Message.Done(), from, transport);
        } else if (handOvers.size() < MAX_HAND_OVERS_IN_FLIGHT && handOvers.add(handOver)) {
            servers.writeBack(record, () -> {
                tally.recoveredRecords.increment();
                handOvers.remove(handOver);
                if (highestStored.size() < MAX_KEYS_REMEMBERED) {
                    highestStored.merge(record.key(), record.version(), Math::max);
                }
                MessageCodec.send(id, new Message.Done(), from, transport);
            });
        }
    }

    private void sendLease(Members.Member member) {
        Message lease = new Message.Lease(
                member.client,
                epoch,
                member.leaseNumber,
                member.firstLane,
                snapshots != null,
                snapshots == null ? 0 : snapshots.covered(),
                tally.progress(),
                plan.inlineWidth(),
                servers.partitioning());
        MessageCodec.send(0, lease, member.address, transport);
    }
}
