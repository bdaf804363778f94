package io.reachbench.client.rack;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.codec.OperationCodec;
import io.reachbench.client.request.CachedKeyQueries;
import io.reachbench.client.request.ClientNode;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.client.request.RequestFactory;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.protocol.control.Message.Lease;
import io.reachbench.protocol.rack.RackAddresses;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One client thread's protocol logic. It is the same whichever P4 program the switch runs. */
public final class RackClient implements ClientNode {
    /**
     * What a client is sized for.
     *
     * @param lanes requests in flight; a scan of hash partitions uses one for each server, if they are free
     * @param extraDatagrams how many datagrams may be in flight beyond one for each request
     * @param recordBytes about how large a record is
     * @param slotBytes the width of a slot's value, or 0 if the switch has no slots
     */
    public record Sizing(int lanes, int extraDatagrams, int recordBytes, int slotBytes) {}

    private final RackAddresses cluster;
    private final Clock clock;
    private final SwitchLanes lanes;
    private final PreservedRecords preserved;
    private final Membership membership;
    private final OperationCodec codec;
    private final RequestFactory requests;
    private final CachedKeyQueries queries;
    private final Counter strangers;

    public RackClient(
            Settings settings,
            RackAddresses cluster,
            List<String> fieldNames,
            Sizing sizing,
            RecordStore store,
            Environment environment) {
        this.cluster = cluster;
        clock = environment.clock();
        codec = new OperationCodec(fieldNames);
        preserved = new PreservedRecords(store, sizing.slotBytes(), sizing.lanes());
        BurstBudget budget = new BurstBudget(sizing.extraDatagrams(), sizing.recordBytes());
        lanes = new SwitchLanes(sizing.lanes(), cluster.dataPlane(), settings, preserved, budget, environment);
        queries = new CachedKeyQueries(cluster.controller(), settings, environment);
        boolean scansReadSlots =
                sizing.slotBytes() > 0 && settings.get(ClientSettings.SCANS) == ClientSettings.ScanConsistency.LATEST;
        requests = new RequestFactory(lanes, codec, scansReadSlots ? queries : null);
        membership =
                new Membership(cluster.controller(), sizing.lanes(), lanes, store, preserved, queries, environment);
        strangers = environment.counters().declare(Metrics.FROM_STRANGERS);
    }

    @Override
    public @Nullable String notReadyReason() {
        return membership.notReadyReason();
    }

    @Override
    public boolean isRefused() {
        return membership.isRefused();
    }

    @Override
    public void submit(Operation operation) {
        if (operation.kind() != Operation.Kind.SCAN) {
            requests.startOnKey(operation);
            return;
        }
        Lease lease = membership.lease();
        if (lease == null) {
            operation.fail(Status.TIMEOUT, "not sent: " + notReadyReason());
        } else {
            requests.startScan(operation, lease.partitioning());
        }
    }

    @Override
    public void readSnapshot(SnapshotSink sink) {
        Lease lease = Objects.requireNonNull(membership.lease(), "the client has not joined");
        new SnapshotScan(lanes, lease.partitioning(), membership, codec, sink).begin();
    }

    @Override
    public void beginClosing() {
        lanes.abandon();
        membership.beginClosing(clock.nanos());
    }

    @Override
    public int recordsAtRisk() {
        return preserved.size();
    }

    @Override
    public @Nullable String refusal() {
        return membership.refusal();
    }

    @Override
    public long nanosWithoutProgress() {
        return clock.nanos() - membership.lastProgress();
    }

    @Override
    public void leave() {
        membership.leave();
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (from == cluster.dataPlane()) {
            lanes.receive(datagram, length);
        } else if (from == cluster.controller()) {
            membership.receive(datagram, length);
        } else {
            strangers.increment();
        }
    }

    @Override
    public long tick() {
        long now = clock.nanos();
        long next = Math.min(lanes.tick(now, membership.notReadyReason()), membership.tick(now));
        return Math.min(next, queries.tick(now));
    }
}
