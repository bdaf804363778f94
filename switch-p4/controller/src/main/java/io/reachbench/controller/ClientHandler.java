package io.reachbench.controller;

import io.reachbench.net.Transport;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.rack.Versions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers the clients during one epoch, from the moment it is raised. */
final class ClientHandler {
    /** Clients repeat a hand-over that finds no room. */
    private static final int MAX_HAND_OVERS_IN_FLIGHT = 512;

    private static final int MAX_KEYS_REMEMBERED = 100_000;

    private record HandOverId(long from, long id) {}

    private final int epoch;
    private final ControllerConfig config;
    private final ClientLeases leases;
    private final LaneOwners owners;
    private final RecordHolders holders;
    private final ServerPeers servers;
    private final Transport transport;
    private final ControllerCounters counters;
    private final Set<HandOverId> handOvers = new HashSet<>();

    /** Clients mostly keep the same hot keys, and only each key's highest record needs writing. */
    private final Map<Blob, Long> highestStored = new HashMap<>();

    private @Nullable SnapshotCoordinator snapshots;
    private @Nullable CachedKeyIndex cachedKeys;
    private long announced;
    private long departuresSeen;

    ClientHandler(
            int epoch,
            ControllerConfig config,
            ClientLeases leases,
            LaneOwners owners,
            RecordHolders holders,
            ServerPeers servers,
            Transport transport,
            ControllerCounters counters) {
        this.epoch = epoch;
        this.config = config;
        this.leases = leases;
        this.owners = owners;
        this.holders = holders;
        this.servers = servers;
        this.transport = transport;
        this.counters = counters;
        leases.renumber();
        leases.all().forEach(member -> heartbeat(member, 0));
    }

    /** Tells the clients that the switch is open. */
    void open(SnapshotCoordinator ofThisEpoch, CachedKeyIndex index, TableUpdater tables) {
        cachedKeys = index;
        holders.open();
        owners.open(tables, this::sendLease);
        snapshots = ofThisEpoch;
        highestStored.clear();
    }

    boolean allSettled() {
        return holders.allSettled() && leases.all().stream().allMatch(member -> member.settledIn >= epoch);
    }

    RecordHolders holders() {
        return holders;
    }

    /** Announces what has changed. Call after every event. */
    void advance() {
        owners.advance();
        if (snapshots == null) {
            return;
        }
        if (leases.departures() != departuresSeen) {
            departuresSeen = leases.departures();
            // Once the switch refuses a silent client, the next snapshot covers all that it can have been told.
            SnapshotCoordinator current = snapshots;
            holders.retireSilent(safe -> owners.afterRevoking(() -> current.afterNext(safe)));
        }
        SnapshotCoordinator.Hold hold = snapshots.currentHold();
        if (hold != null && !leases.isMember(hold.client)) {
            snapshots.release();
        }
        if (snapshots.covered() != announced) {
            announced = snapshots.covered();
            leases.all().forEach(this::sendLease);
        }
    }

    void heartbeat(ClientLeases.Member member, long wantCovered) {
        if (snapshots != null) {
            snapshots.wantCovered(wantCovered);
        }
        holders.heard(member, () -> {
            if (member.equals(leases.at(member.address))) {
                sendLease(member);
            }
        });
        sendLease(member);
    }

    /** Answers a client, or whoever replays a dead one's file.  */
    void receiveAboutRecords(long from, long id, Message message) {
        if (message instanceof Message.HandOver handOver) {
            handOver(from, id, handOver.records());
        } else if (message instanceof Message.ReadHolders read) {
            List<Message.HolderState> page = MessageCodec.page(holders.statesFrom(read.firstIndex()), 0);
            MessageCodec.send(id, new Message.HolderStates(page), from, transport);
        } else if (message instanceof Message.Replayed replayed) {
            if (holders.awaits(replayed.client())) {
                leases.leave(replayed.client());
                holders.remove(replayed.client());
            }
            MessageCodec.send(id, new Message.Done(), from, transport);
        }
    }

    /** Answers any other message from a client. One that it cannot answer yet will be repeated. */
    void receive(ClientLeases.Member member, long id, Message message) {
        long from = member.address;
        if (message instanceof Message.ReadCachedKeys question) {
            answer(from, id, question);
        } else if (message instanceof Message.Proof proof) {
            // The challenge is repeated, so the member gets its lanes once it is on the stored list.
            if (holders.mayBeServed(member)) {
                owners.receive(member, proof);
            }
        } else if (message instanceof Message.Hold request) {
            SnapshotCoordinator.Hold hold =
                    snapshots != null && request.client() == member.client ? snapshots.hold(request.client()) : null;
            if (hold != null && hold.client == request.client() && hold.ready) {
                MessageCodec.send(id, new Message.Held(hold.cut), from, transport);
            }
        } else if (message instanceof Message.ReadHeldSlots read) {
            SnapshotCoordinator.Hold hold = snapshots == null ? null : snapshots.currentHold();
            Message reply = hold != null && hold.ready && hold.cut == read.cut()
                    ? new Message.HeldSlots(MessageCodec.page(hold.readableSlots, read.offset()))
                    : new Message.Refused("the snapshot is gone: the switch or the controller was restarted");
            MessageCodec.send(id, reply, from, transport);
        } else {
            counters.malformed.increment();
        }
    }

    private void answer(long from, long id, Message.ReadCachedKeys question) {
        if (snapshots == null || cachedKeys == null) {
            return;
        }
        if (question.covered() >= cachedKeys.forgotten()) {
            MessageCodec.send(id, cachedKeys.find(question), from, transport);
        } else if (snapshots.covered() >= cachedKeys.forgotten()) {
            MessageCodec.send(id, new Message.ScanAgain(snapshots.covered()), from, transport);
        } else {
            snapshots.wantCovered(cachedKeys.forgotten());
        }
    }

    /** Any other version would outrank writes that have yet to be made. */
    private boolean isFromAnEarlierEpoch(SlotRecord record) {
        return record.version() > 0 && record.version() < Versions.startOf(epoch);
    }

    private void handOver(long from, long id, List<SlotRecord> records) {
        if (!records.stream().allMatch(this::isFromAnEarlierEpoch)) {
            counters.malformed.increment();
            MessageCodec.send(id, new Message.Refused("those records are not from an earlier epoch"), from, transport);
            return;
        } else if (snapshots != null) {
            // The switch was opened only once the servers had every record of the earlier epochs.
            MessageCodec.send(id, new Message.Done(), from, transport);
            return;
        }
        String refusal = servers.refusal();
        if (refusal != null) {
            MessageCodec.send(id, new Message.Refused(refusal), from, transport);
        }
        HandOverId handOver = new HandOverId(from, id);
        if (handOvers.size() == MAX_HAND_OVERS_IN_FLIGHT || !handOvers.add(handOver)) {
            return;
        }
        Countdown all = new Countdown(() -> {
            handOvers.remove(handOver);
            MessageCodec.send(id, new Message.Done(), from, transport);
        });
        for (SlotRecord record : records) {
            if (record.version() > highestStored.getOrDefault(record.key(), 0L)) {
                store(record, all.add());
            }
        }
        all.seal();
    }

    private void store(SlotRecord record, Runnable then) {
        servers.writeBack(record, () -> {
            counters.recoveredRecords.increment();
            counters.recoveredSlots.add(highestStored.containsKey(record.key()) ? 0 : 1);
            if (highestStored.size() < MAX_KEYS_REMEMBERED) {
                highestStored.merge(record.key(), record.version(), Math::max);
            }
            then.run();
        });
    }

    private void sendLease(ClientLeases.Member member) {
        owners.challenge(member);
        Message lease = new Message.Lease(
                member.client,
                epoch,
                member.leaseNumber,
                member.firstLane,
                owners.isServed(member),
                snapshots == null ? 0 : snapshots.covered(),
                counters.progress(),
                config.inlineWidth(),
                servers.partitioning());
        MessageCodec.send(0, lease, member.address, transport);
    }
}
