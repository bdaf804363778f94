package io.reachbench.controller;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Watches the switch, starts a {@link EpochRecovery} for each boot of it, and routes what arrives to the current epoch. */
public final class Controller implements Node {
    private static final int MAX_UNANSWERED_PROBES = 25;

    /** The parts that exist while the switch is open. */
    private record Serving(
            int epoch,
            ServerPeers servers,
            TableUpdater tables,
            Cache cache,
            Admission admission,
            SnapshotCoordinator snapshots,
            HorizonPublisher horizon,
            RecordHolders holders) {}

    private final RackAddresses cluster;
    private final ControllerConfig plan;
    private final long snapshotNanos;
    private final long probeNanos;
    private final long probesUntilSuspect;
    private final Environment environment;
    private final ControllerCounters tally;
    private final ClientLeases members;
    private final Packet packet = new Packet();
    private final Bytes key = new Bytes();
    private ControlPeers links;
    private @Nullable EpochRecovery recovery;
    private @Nullable ClientHandler desk;
    private @Nullable Serving serving;
    private List<Blob> warmKeys;

    private long boot;
    private long lastProbe;
    private long lastProbeAnswered;
    private long nextProbe;
    private boolean stopWanted;
    private boolean stopBegun;
    private boolean stopped;

    public Controller(Settings settings, RackAddresses cluster, ControllerConfig plan, Environment environment) {
        this.cluster = cluster;
        this.plan = plan;
        this.environment = environment;
        snapshotNanos = settings.get(ControllerSettings.SNAPSHOT_PERIOD).toNanos();
        probeNanos = settings.get(ControllerSettings.PROBE_PERIOD).toNanos();
        probesUntilSuspect = 1 + settings.get(ControllerSettings.SUSPECT).toNanos() / probeNanos;
        tally = new ControllerCounters(environment.counters());
        members = new ClientLeases(plan.lanes(), settings.get(ControllerSettings.LEASE), tally);
        members.numberFrom(plan.origin());
        links = new ControlPeers(cluster, plan, environment);
        warmKeys = plan.preload();

        lastProbe = environment.random().nextLong() >>> 2;
        lastProbeAnswered = lastProbe;
    }

    /** Whether the switch is open, with the cache as warm as it starts. */
    public boolean isReady() {
        return serving != null && serving.cache().isWarm() && hearsSwitch();
    }

    /** Starts closing the switch and writing every dirty slot back. */
    public void beginStopping() {
        stopWanted = true;
    }

    public boolean hasStopped() {
        return stopped;
    }

    /** A number that rises while the controller is getting anywhere. */
    public long progress() {
        return tally.progress();
    }

    /** What it is waiting for, for an error message. */
    public String notReadyReason() {
        String trouble = links.trouble();
        if (recovery == null || !hearsSwitch()) {
            return "the switch at " + Address.text(cluster.management()) + " does not answer";
        }
        if (trouble != null) {
            return trouble;
        }
        List<RecordHolder> absent = absentHolders();
        if (!absent.isEmpty()) {
            return "the switch has lost its slots, and the records of " + absent.size() + " silent client"
                    + (absent.size() == 1 ? "" : "s") + " have not been replayed, such as those in "
                    + absent.get(0).folder();
        }
        return serving == null ? "clients have not handed over their records" : "the cache is being filled or emptied";
    }

    /** The silent clients whose records a recovery is waiting for. */
    public List<RecordHolder> absentHolders() {
        return desk == null ? List.of() : desk.holders().absent();
    }

    /** Why write-backs are stuck if a server refuses them, as a full one does, and otherwise null. They are still repeated. */
    public @Nullable String refusal() {
        return serving == null || unwritten() == 0 ? null : serving.servers().refusal();
    }

    /** Records that are known to be newer in the switch than on their servers. */
    public int unwritten() {
        return serving == null ? 0 : serving.servers().unwritten();
    }

    private boolean hearsSwitch() {
        return lastProbe - lastProbeAnswered <= MAX_UNANSWERED_PROBES;
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (from == cluster.dataPlane()) {
            receivePacket(datagram, length);
            return;
        }
        Message message = MessageCodec.decode(datagram, length);
        if (message == null) {
            tally.malformed.increment();
            return;
        }
        long id = MessageCodec.id(datagram);
        ControlPeer peer = links.at(from);
        if (peer == null) {
            receiveFromClient(from, id, message);
        } else if (!peer.answer(id, message)
                && from == cluster.management()
                && message instanceof Message.SwitchState state) {
            probed(id, state);
        }
    }

    @Override
    public long tick() {
        long now = environment.clock().nanos();
        if (now >= nextProbe) {
            nextProbe = now + probeNanos;
            MessageCodec.send(++lastProbe, new Message.Probe(), cluster.management(), environment.transport());
        }
        // Recovery is safe at any time. Starting it now gets the clients' records to the servers while the switch is
        // still down, and leaves little to do when it is back. In a local run the switch cannot die alone.
        if (serving != null && plan.outlivedByClients() && lastProbe - lastProbeAnswered > probesUntilSuspect) {
            recover(boot);
        }
        long next = Math.min(nextProbe, members.tick(now));
        if (serving != null) {
            stopIfWanted(serving);
            next = Math.min(next, serving.snapshots().tick(now));
            serving.admission().advance();
            serving.horizon().advance(serving.epoch(), serving.snapshots().covered());
        }
        if (desk != null) {
            desk.advance();
        }
        if (recovery != null) {
            recovery.advance();
        }
        return Math.min(next, links.tick(now));
    }

    private void receivePacket(byte[] datagram, int length) {
        if (!packet.parse(datagram, length)) {
            tally.malformed.increment();
        } else if (packet.op() != Op.HOT) {
            links.dataPlane.answer(packet.id(), SlotRegisters.Reply.of(packet));
        } else if (serving != null
                && plan.admission()
                && Packet.isRecordKey(packet.copyKey(key).array(), key.length())) {
            tally.hotKeyReports.increment();
            serving.admission().report(Blob.of(key), (int) packet.token());
        }
    }

    private void receiveFromClient(long from, long id, Message message) {
        ClientLeases.Member sender = members.at(from);
        if (message instanceof Message.Heartbeat heartbeat && members.isGenuine(from, heartbeat.client())) {
            ClientLeases.Member member = members.heartbeat(from, heartbeat);
            if (member == null) {
                String cause = "it has no " + heartbeat.lanes() + " free lanes of switch.lanes=" + plan.lanes();
                MessageCodec.send(id, new Message.Refused(cause), from, environment.transport());
            } else if (desk != null) {
                desk.heartbeat(member, heartbeat.wantCovered());
                String refusal = heartbeat.wantCovered() == 0 ? null : refusal();
                if (refusal != null) {
                    MessageCodec.send(id, new Message.Refused(refusal), from, environment.transport());
                }
            }
        } else if (message instanceof Message.HandOver
                || message instanceof Message.ReadHolders
                || message instanceof Message.Replayed) {
            if (desk != null) {
                desk.receiveAboutRecords(from, id, message);
            }
        } else if (sender == null) {
            tally.strangers.increment();
        } else if (message instanceof Message.Leave leave && leave.client() == sender.client) {
            members.leave(leave.client());
            if (desk != null) {
                desk.holders().remove(leave.client());
            }
        } else if (desk != null) {
            desk.receive(sender, id, message);
        }
    }

    private void probed(long id, Message.SwitchState state) {
        if (id <= lastProbeAnswered || id > lastProbe) {
            return;
        }
        lastProbeAnswered = id;
        if (recovery == null || state.boot() != boot) {
            recover(state.boot());
        }
    }

    private void recover(long newBoot) {
        if (serving != null) {
            warmKeys = List.copyOf(serving.cache().keys());
        }
        boot = newBoot;
        serving = null;
        desk = null;
        stopBegun = false;
        links = new ControlPeers(cluster, plan, environment);
        recovery = new EpochRecovery(cluster, plan, links, boot, tally, new Opening(recovery != null));
        recovery.start();
    }

    private void stopIfWanted(Serving current) {
        if (stopWanted && !stopBegun) {
            stopBegun = true;
            current.tables()
                    .change(
                            TableEntries.closing(current.epoch()),
                            () -> current.snapshots()
                                    .afterNext(() -> current.holders().close(() -> stopped = true)));
        }
    }

    /** Builds an epoch's parts as its recovery gets far enough for each. */
    private final class Opening implements EpochRecovery.Listener {
        private final long began = environment.clock().nanos();
        private final boolean switchRestarted;

        Opening(boolean switchRestarted) {
            this.switchRestarted = switchRestarted;
        }

        @Override
        public BooleanSupplier epochRaised(int epoch, ServerPeers servers, List<RecordHolder> stored) {
            RecordHolders holders = new RecordHolders(epoch, stored, servers.first(), members);
            LaneOwners owners = new LaneOwners(cluster.controller(), members, environment);
            ClientHandler raised =
                    new ClientHandler(epoch, plan, members, owners, holders, servers, environment.transport(), tally);
            desk = raised;
            return raised::allSettled;
        }

        @Override
        public void switchKeptItsState() {
            Objects.requireNonNull(desk).holders().awaitNone();
        }

        @Override
        public void opened(int epoch, ServerPeers servers, TableUpdater tables, List<Blob> survivors) {
            SlotRegisters slots = new SlotRegisters(links.dataPlane, epoch, plan.inlineWidth());
            ClientHandler opening = Objects.requireNonNull(desk);
            CachedKeyIndex index = new CachedKeyIndex(epoch, plan.slots());
            Cache cache = new Cache(plan.slots(), slots, tables, servers, index, tally);
            SnapshotCoordinator snapshots =
                    new SnapshotCoordinator(epoch, snapshotNanos, cache, slots, servers, environment.clock(), tally);
            serving = new Serving(
                    epoch,
                    servers,
                    tables,
                    cache,
                    new Admission(cache, slots, environment.random(), tally),
                    snapshots,
                    new HorizonPublisher(links.servers, members),
                    opening.holders());

            tally.epochsOpened.increment();
            opening.open(snapshots, index, tables);
            if (switchRestarted || !survivors.isEmpty()) {
                tally.recoveries.increment();
                tally.recoveryNanos.add(environment.clock().nanos() - began);
            }
            cache.numberFrom(plan.origin());
            snapshots.numberFrom(plan.origin());
            cache.warm(survivors.isEmpty() ? warmKeys : survivors, plan.preloadFrequency());
        }
    }
}
