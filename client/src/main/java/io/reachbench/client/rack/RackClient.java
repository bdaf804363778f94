package io.reachbench.client.rack;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.request.CachedKeyQueries;
import io.reachbench.client.request.ClientNode;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.client.request.ClientSize;
import io.reachbench.client.request.RequestFactory;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Transport;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.protocol.codec.OperationCodec;
import io.reachbench.protocol.control.ControlPeer;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.Message.Lease;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.protocol.rack.RackDesign;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One client thread's protocol logic, which is the same whichever P4 program the switch runs. Requests go through
 * {@link SwitchLanes}. This class leases the lanes from the controller, learns what snapshots have covered, and hands
 * over its preserved records when a new epoch begins. It drives all that with heartbeats, so a controller that has just
 * restarted needs no list of clients.
 */
public final class RackClient implements ClientNode {
    static final long HEARTBEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final long switchAddress;
    private final long controllerAddress;
    private final int laneCount;
    private final long client;
    private final RecordFolder folder;
    private final Transport transport;
    private final Clock clock;
    private final SwitchLanes lanes;
    private final PreservedRecords preserved;
    private final ControlPeer controller;
    private final RecordUploads uploads;
    private final OperationCodec codec;
    private final RequestFactory requests;
    private final CachedKeyQueries queries;
    private final WarmupSnapshots warmupSnapshots;
    private final Counter malformed;
    private final Counter strangers;
    private @Nullable Lease lease;
    private @Nullable String refusal;
    private boolean handingOver;
    private long writesEnded;
    private long awaitedCovered;
    private long startedBeforeCovered;
    private boolean closing;
    private long nextHeartbeat;
    private long lastProgress;

    /** @param slotBytes the width of a slot's value, or 0 if the switch has no slots
     * @param warmup as {@link WarmupSnapshots} takes it, or zero for no such snapshots */
    public RackClient(
            Settings settings,
            RackDesign design,
            RackAddresses cluster,
            List<String> fieldNames,
            ClientSize size,
            int slotBytes,
            Duration warmup,
            RecordStore store,
            Environment environment) {
        switchAddress = cluster.dataPlane();
        controllerAddress = cluster.controller();
        laneCount = size.window();
        client = store.client();
        folder = store.folder();
        transport = environment.transport();
        clock = environment.clock();
        warmupSnapshots = new WarmupSnapshots(warmup);
        codec = new OperationCodec(fieldNames);
        preserved = new PreservedRecords(store, slotBytes, size.window());
        BurstBudget budget = new BurstBudget(size.datagrams(), size.recordBytes());
        lanes = new SwitchLanes(laneCount, switchAddress, settings, design, preserved, budget, environment);
        queries = new CachedKeyQueries(controllerAddress, settings, environment);
        boolean scansReadSlots =
                slotBytes > 0 && settings.get(ClientSettings.SCANS) == ClientSettings.ScanConsistency.LATEST;
        requests = new RequestFactory(lanes, codec, scansReadSlots ? queries : null);
        controller = new ControlPeer(controllerAddress, RecordUploads.WINDOW, 2 * HEARTBEAT_NANOS, environment);
        uploads = new RecordUploads(controller, environment.counters());
        malformed = environment.counters().declare(Metrics.MALFORMED);
        strangers = environment.counters().declare(Metrics.FROM_STRANGERS);
    }

    @Override
    public @Nullable String notReadyReason() {
        if (lease == null) {
            return "the controller at " + Address.text(controllerAddress)
                    + (refusal == null ? " does not answer, or cannot reach every other role" : " refuses: " + refusal);
        } else if (!lease.open() || handingOver) {
            return "the cluster is recovering";
        }
        return preserved.makeRoom();
    }

    @Override
    public boolean isRefused() {
        return lease == null && refusal != null;
    }

    @Override
    public void submit(Operation operation) {
        if (operation.kind() != Operation.Kind.SCAN) {
            requests.startOnKey(operation);
        } else if (lease == null) {
            operation.fail(Status.TIMEOUT, "not sent: " + notReadyReason());
        } else {
            requests.startScan(operation, lease.partitioning());
        }
    }

    @Override
    public void readSnapshot(SnapshotSink sink) {
        Lease joined = Objects.requireNonNull(lease, "the client has not joined");
        new SnapshotScan(lanes, joined.partitioning(), controller, codec, sink).begin(client);
    }

    @Override
    public void beginClosing() {
        lanes.abandon();
        queries.abandon();
        closing = true;
        nextHeartbeat = clock.nanos();
        lastProgress = nextHeartbeat;
    }

    @Override
    public int recordsAtRisk() {
        return preserved.size();
    }

    @Override
    public @Nullable String refusal() {
        return refusal;
    }

    @Override
    public long nanosWithoutProgress() {
        return clock.nanos() - lastProgress;
    }

    @Override
    public void leave() {
        // If this is lost, the lease runs out instead.
        MessageCodec.send(0, new Message.Leave(client), controllerAddress, transport);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (from == switchAddress) {
            lanes.receive(datagram, length);
        } else if (from == controllerAddress) {
            receiveControl(datagram, length);
        } else {
            strangers.increment();
        }
    }

    @Override
    public long tick() {
        long now = clock.nanos();
        long next = Math.min(lanes.tick(now, notReadyReason()), tickControl(now));
        return Math.min(next, queries.tick(now));
    }

    private void receiveControl(byte[] datagram, int length) {
        Message message = MessageCodec.decode(datagram, length);
        if (message == null) {
            malformed.increment();
        } else if (message instanceof Lease granted) {
            accept(granted, clock.nanos());
        } else if (message instanceof Message.Challenge challenge) {
            if (challenge.role() == controllerAddress && challenge.client() == client) {
                MessageCodec.send(0, new Message.Proof(challenge), controllerAddress, transport);
            }
        } else if (!controller.answer(MessageCodec.id(datagram), message)
                && !queries.receive(MessageCodec.id(datagram), message)
                && message instanceof Message.Refused refused) {
            refusal = refused.cause();
        }
    }

    private long tickControl(long now) {
        if (now >= nextHeartbeat) {
            nextHeartbeat = now + HEARTBEAT_NANOS;
            int settledIn = lease == null || handingOver ? 0 : lease.epoch();
            boolean wantsSnapshot = closing ? preserved.size() > 0 : preserved.needsSnapshot();
            long wantCovered = wantsSnapshot ? preserved.highest() : 0;
            if (lanes.lastStarted() > 0 && warmupSnapshots.isDue(now)) {
                wantCovered = Long.MAX_VALUE;
            }
            Message heartbeat = new Message.Heartbeat(client, laneCount, settledIn, wantCovered, writesEnded(), folder);
            MessageCodec.send(0, heartbeat, controllerAddress, transport);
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
