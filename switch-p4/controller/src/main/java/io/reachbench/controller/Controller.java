package io.reachbench.controller;

import io.reachbench.api.Bytes;
import io.reachbench.api.CachePolicy;
import io.reachbench.api.Settings;
import io.reachbench.net.Address;
import io.reachbench.net.Environment;
import io.reachbench.net.Lifecycle;
import io.reachbench.net.Node;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.text.PluginCalls;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Watches the switch, starts an {@link EpochRecovery} for each boot of it, and routes what arrives to the current epoch. */
public final class Controller implements Node, Lifecycle {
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
            RecordHolders holders,
            Periodic periodic) {}

    private final Settings settings;
    private final RackAddresses addresses;
    private final ControllerConfig config;
    private final int maxKeyBytes;
    private final long snapshotNanos;
    private final long probeNanos;
    private final long probesUntilSuspect;
    private final Environment environment;
    private final ControllerCounters counters;
    private final ClientLeases leases;
    private final Packet packet;
    private final Bytes key = new Bytes();
    private ControlPeers peers;
    private @Nullable EpochRecovery recovery;
    private @Nullable ClientHandler clients;
    private @Nullable Serving serving;
    private List<Blob> warmKeys;

    private long boot;
    private long lastProbe;
    private long lastProbeAnswered;
    private long nextProbe;
    private boolean stopWanted;
    private boolean stopBegun;
    private boolean stopped;

    public Controller(Settings settings, RackAddresses addresses, ControllerConfig config, Environment environment) {
        this.settings = settings;
        this.addresses = addresses;
        packet = config.design().newPacket();
        this.config = config;
        this.environment = environment;
        snapshotNanos = settings.get(ControllerSettings.SNAPSHOT_PERIOD).toNanos();
        probeNanos = settings.get(ControllerSettings.PROBE_PERIOD).toNanos();
        probesUntilSuspect = 1 + settings.get(ControllerSettings.SUSPECT).toNanos() / probeNanos;
        counters = new ControllerCounters(environment.counters());
        leases = new ClientLeases(
                config.initialNumbers().lane(), config.lanes(), settings.get(ControllerSettings.LEASE), counters);
        peers = new ControlPeers(addresses, config, environment);
        maxKeyBytes = settings.get(ControllerSettings.KEY_BYTES);
        warmKeys = config.preload().stream()
                .filter(key -> key.length() <= maxKeyBytes)
                .toList();
        lastProbe = environment.random().nextLong() >>> 2;
        lastProbeAnswered = lastProbe;
    }

    /** Whether the switch is open, and the preloaded keys have their slots. */
    @Override
    public boolean isReady() {
        return serving != null && serving.cache().isWarm() && switchAnswers();
    }

    /** Starts closing the switch and writing every dirty slot back. */
    @Override
    public void beginStopping() {
        stopWanted = true;
    }

    @Override
    public boolean hasStopped() {
        return stopped;
    }

    @Override
    public long progress() {
        return counters.progress();
    }

    @Override
    public String notReadyReason() {
        String problem = peers.problem();
        if (recovery == null || !switchAnswers()) {
            return "the switch at " + Address.text(addresses.management()) + " does not answer";
        }
        if (problem != null) {
            return problem;
        }
        List<RecordHolder> absent = absentHolders();
        if (!absent.isEmpty()) {
            return "the switch has lost its slots, and the records of " + absent.size() + " silent client"
                    + (absent.size() == 1 ? "" : "s") + " have not been replayed, such as those in "
                    + absent.get(0).folder();
        }
        return serving == null ? "clients have not handed over their records" : "the cache is being filled or emptied";
    }

    @Override
    public boolean awaitsClientRecords() {
        return !absentHolders().isEmpty();
    }

    @Override
    public Optional<String> refusal() {
        String cause = serversRefusal();
        return serving == null || cause == null
                ? Optional.empty()
                : Optional.of("the acknowledged writes to at least "
                        + serving.servers().unwritten() + " records have not reached the servers, because " + cause);
    }

    private @Nullable String serversRefusal() {
        return serving == null || serving.servers().unwritten() == 0
                ? null
                : serving.servers().refusal();
    }

    /** The silent clients whose records a recovery is waiting for. */
    private List<RecordHolder> absentHolders() {
        return clients == null ? List.of() : clients.holders().absent();
    }

    private boolean switchAnswers() {
        return lastProbe - lastProbeAnswered <= MAX_UNANSWERED_PROBES;
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (from == addresses.dataPlane()) {
            receivePacket(datagram, length);
            return;
        }
        Message message = MessageCodec.decode(datagram, length);
        if (message == null) {
            counters.malformed.increment();
            return;
        }
        long id = MessageCodec.id(datagram);
        ControlPeer peer = peers.at(from);
        if (peer == null) {
            receiveFromClient(from, id, message);
        } else if (!peer.answer(id, message)
                && from == addresses.management()
                && message instanceof Message.SwitchState state) {
            probed(id, state);
        }
    }

    @Override
    public long tick() {
        long now = environment.clock().nanos();
        if (now >= nextProbe) {
            nextProbe = now + probeNanos;
            MessageCodec.send(++lastProbe, new Message.Probe(), addresses.management(), environment.transport());
        }
        // Recovery is safe at any time. Starting it now gets the clients' records to the servers while the switch is
        // still down, and leaves little to do when it is back. In a local run the switch cannot die alone.
        if (serving != null && config.outlivedByClients() && lastProbe - lastProbeAnswered > probesUntilSuspect) {
            recover(boot);
        }
        long next = Math.min(nextProbe, leases.tick(now));
        if (serving != null) {
            stopIfWanted(serving);
            next = Math.min(next, serving.snapshots().tick(now));
            next = Math.min(next, serving.periodic().tick(now));
            serving.admission().advance();
            serving.horizon().advance(serving.epoch(), serving.snapshots().covered());
        }
        if (clients != null) {
            clients.advance();
        }
        if (recovery != null) {
            recovery.advance();
        }
        return Math.min(next, peers.tick(now));
    }

    private void receivePacket(byte[] datagram, int length) {
        if (!packet.parse(datagram, length)) {
            counters.malformed.increment();
        } else if (packet.op() != Op.HOT) {
            peers.dataPlane.answer(packet.id(), SlotRegisters.Reply.of(packet));
        } else if (serving != null
                && config.admission()
                && Packet.isRecordKey(packet.copyKey(key).array(), key.length())) {
            counters.hotKeyReports.increment();
            if (key.length() <= maxKeyBytes) {
                serving.admission().report(Blob.of(key), (int) packet.token());
            }
        }
    }

    private void receiveFromClient(long from, long id, Message message) {
        ClientLeases.Member sender = leases.at(from);
        if (message instanceof Message.Heartbeat heartbeat && leases.matchesAddress(from, heartbeat.client())) {
            ClientLeases.Member member = leases.heartbeat(from, heartbeat);
            if (member == null) {
                String cause = "it has no " + heartbeat.lanes() + " free lanes of switch.lanes=" + config.lanes();
                MessageCodec.send(id, new Message.Refused(cause), from, environment.transport());
            } else if (clients != null) {
                clients.heartbeat(member, heartbeat.wantCovered());
                String refusal = heartbeat.wantCovered() == 0 ? null : serversRefusal();
                if (refusal != null) {
                    MessageCodec.send(id, new Message.Refused(refusal), from, environment.transport());
                }
            }
        } else if (message instanceof Message.HandOver
                || message instanceof Message.ReadHolders
                || message instanceof Message.Replayed) {
            if (clients != null) {
                clients.receiveAboutRecords(from, id, message);
            }
        } else if (sender == null) {
            counters.strangers.increment();
        } else if (message instanceof Message.Leave leave && leave.client() == sender.client) {
            leases.leave(leave.client());
            if (clients != null) {
                clients.holders().remove(leave.client());
            }
        } else if (clients != null) {
            clients.receive(sender, id, message);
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
        clients = null;
        stopBegun = false;
        peers = new ControlPeers(addresses, config, environment);
        recovery = new EpochRecovery(addresses, config, peers, boot, counters, new EpochBuilder(recovery != null));
        recovery.start();
    }

    private void stopIfWanted(Serving current) {
        if (stopWanted && !stopBegun) {
            stopBegun = true;
            Runnable writtenBack = () -> current.holders().close(() -> stopped = true);
            Runnable closed = () -> current.snapshots().afterNext(writtenBack);
            current.tables().change(TableEntries.closing(current.epoch()), closed);
        }
    }

    /** Builds an epoch's parts as its recovery reaches the step that each needs. */
    private final class EpochBuilder implements EpochRecovery.Listener {
        private final long began = environment.clock().nanos();
        private final boolean switchRestarted;

        EpochBuilder(boolean switchRestarted) {
            this.switchRestarted = switchRestarted;
        }

        @Override
        public BooleanSupplier epochRaised(int epoch, ServerPeers servers, List<RecordHolder> stored) {
            RecordHolders holders = new RecordHolders(epoch, stored, servers.first(), leases);
            LaneOwners owners = new LaneOwners(addresses.controller(), leases, environment);
            ClientHandler raised = new ClientHandler(
                    epoch, config, leases, owners, holders, servers, environment.transport(), counters);
            clients = raised;
            return raised::allSettled;
        }

        @Override
        public void switchKeptItsState() {
            Objects.requireNonNull(clients).holders().awaitNone();
        }

        @Override
        public void opened(int epoch, ServerPeers servers, TableUpdater tables, List<Blob> keptKeys) {
            SlotRegisters slots = new SlotRegisters(peers.dataPlane, epoch, config);
            ClientHandler opening = Objects.requireNonNull(clients);
            CachedKeyIndex index = new CachedKeyIndex(epoch, config.slots());
            Cache cache = new Cache(config, slots, tables, servers, index, counters);
            Periodic periodic = new Periodic(environment.clock());
            // The design's table changes are queued before any client is given lanes.
            DesignController design = new DesignController(
                    settings,
                    config.design(),
                    addresses.servers(),
                    new DesignController.Parts(cache, slots, tables, new CopyTransfers(servers), periodic));
            SnapshotCoordinator snapshots = new SnapshotCoordinator(
                    epoch,
                    config.initialNumbers().cut(),
                    snapshotNanos,
                    cache,
                    slots,
                    servers,
                    design::drain,
                    environment.clock(),
                    counters);
            PluginCalls policy = new PluginCalls("the policy " + config.policy().name());
            CachePolicy.Chooser chooser =
                    policy.get(() -> config.policy().start(settings, config.slots(), environment.random()));
            Admission admission = new Admission(chooser, policy, cache, slots, design::drain, counters);
            if (config.admission()) {
                admission.scheduleClearing(periodic);
            }
            HorizonPublisher horizon = new HorizonPublisher(servers, leases);
            serving = new Serving(
                    epoch, servers, tables, cache, admission, snapshots, horizon, opening.holders(), periodic);

            counters.epochsOpened.increment();
            opening.open(snapshots, index, tables);
            if (switchRestarted || !keptKeys.isEmpty()) {
                counters.recoveries.increment();
                counters.recoveryNanos.add(environment.clock().nanos() - began);
            }

            cache.warm(keptKeys.isEmpty() ? warmKeys : keptKeys, config.preloadFrequency());
        }
    }
}
