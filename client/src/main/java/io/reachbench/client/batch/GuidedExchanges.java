package io.reachbench.client.batch;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.protocol.batch.Frame;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges with replicas. The client's <em>guidance</em> says who leads each partition, and in which term. Every reply
 * carries its sender's, and the client asks for it when a request is refused or goes unanswered. A batch is sent again
 * only if the guidance has changed or its timeout has passed, so a slow leader is not given more to do.
 *
 * <p>A guidance read goes to the leader, and a probe with the same id to the other replicas. The leader's answer for
 * term T is accepted once another replica reports a term of at most T. Two of three were then at or below T after the
 * read began, so no later leader can have acknowledged a write before it.
 */
final class GuidedExchanges extends Exchanges {
    /** How soon a request that a replica turned away is tried again. An election or a transfer may be under way. */
    private static final long REFUSED_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final int PROBES_PER_FAILOVER = 5;
    /** A replica that has been silent for this long, although probed, counts as down. */
    private static final long DOWN_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final long[] replicas;
    private final boolean confirmsReads;
    private final long failoverNanos;
    private final long[] terms;
    private final int[] leaders;
    private final long[] heardAt;
    private final Bytes empty = new Bytes();
    private final Counter refreshes;
    private final Counter redirects;
    private long nextFollowUp = Node.NEVER;

    GuidedExchanges(
            Settings settings,
            Routes.Replicated routes,
            PartitionConnection[] connections,
            BatchClient owner,
            Environment environment) {
        super(settings, connections, owner, environment);
        replicas = routes.addresses().stream().mapToLong(Long::longValue).toArray();
        confirmsReads = routes.confirmsReads();
        failoverNanos = Math.min(
                routes.failover().toNanos(),
                settings.get(ClientSettings.TIMEOUT).toNanos() / 2);
        terms = new long[connections.length];
        leaders = new int[connections.length];
        Arrays.setAll(leaders, partition -> partition % replicas.length);
        heardAt = new long[replicas.length];
        Arrays.fill(heardAt, clock.nanos() - DOWN_NANOS);
        refreshes = environment.counters().declare(Metrics.GUIDANCE_CHANGES);
        redirects = environment.counters().declare(Metrics.REDIRECTS);
    }

    @Override
    int serverAt(long address, int partition) {
        int replica = replicas.length - 1;
        while (replica >= 0 && replicas[replica] != address) {
            replica--;
        }
        return replica;
    }

    @Override
    long destination(PartitionConnection connection) {
        return replicas[leaders[connection.partition]];
    }

    @Override
    void transmit(OutstandingBatch batch, long now) {
        int leader = leaders[batch.connection.partition];
        batch.refused = false;
        send(batch, batch.kind, batch.message, replicas[leader]);
        if (needsConfirming(batch)) {
            probe(batch, leader);
        }
        followUpAt(batch, now + failoverNanos);
    }

    @Override
    void arrived(int replica, Frame frame, byte[] datagram, @Nullable OutstandingBatch batch) {
        long now = clock.nanos();
        heardAt[replica] = now;
        if (batch != null) {
            take(replica, frame, datagram, batch, now);
        }
        int partition = frame.partition();
        if (frame.term() > terms[partition] && frame.leader() >= 0 && frame.leader() < replicas.length) {
            refreshes.add(terms[partition] == 0 ? 0 : 1);
            terms[partition] = frame.term();
            leaders[partition] = frame.leader();
            for (OutstandingBatch outstanding : connections[partition].lanes) {
                if (outstanding.id != 0) {
                    redirects.increment();
                    transmit(outstanding, now);
                }
            }
        }
    }

    private void take(int replica, Frame frame, byte[] datagram, OutstandingBatch batch, long now) {
        ReadConfirmation confirmation = batch.confirmation;
        if (frame.kind() == (Frame.PROBE | Frame.REPLY)) {
            confirmation.probed(replica, frame.term());
        } else if (frame.outcome() == Frame.NOT_LEADER) {
            batch.refused = true;
            followUpAt(batch, Math.min(batch.followUpAt, now + REFUSED_NANOS));
        } else if (frame.outcome() != Frame.SERVED || !needsConfirming(batch)) {
            confirmation.withdraw();
            if (batch.reply.add(frame.content(datagram))) {
                finish(batch, frame.outcome(), frame.session());
            }
            return;
        } else if (!confirmation.holdsAnswerOf(frame.term())) {
            confirmation.withdraw();
            if (batch.reply.add(frame.content(datagram))) {
                confirmation.answered(replica, frame.term());
            }
        }
        if (confirmation.isComplete()) {
            confirmation.withdraw();
            finish(batch, Frame.SERVED, 0);
        }
    }

    @Override
    long tick() {
        long now = clock.nanos();
        if (now >= nextFollowUp) {
            nextFollowUp = Node.NEVER;
            for (PartitionConnection connection : connections) {
                followUp(connection, now);
            }
            nextFollowUp = Math.max(nextFollowUp, now + REFUSED_NANOS / 4);
        }
        return Math.min(nextFollowUp, super.tick());
    }

    /**
     * One round of probes refreshes the guidance for all of a partition's batches. A read that awaits confirmation
     * needs its own round.
     */
    private void followUp(PartitionConnection connection, long now) {
        boolean asked = false;
        for (OutstandingBatch batch : connection.lanes) {
            if (batch.id != 0 && batch.followUpAt <= now) {
                if (batch.refused) {
                    redirects.increment();
                    transmit(batch, now);
                }
                if (!asked || batch.confirmation.holdsAnswer()) {
                    asked = true;
                    probe(batch, -1);
                }
                batch.followUpAt = now + failoverNanos / PROBES_PER_FAILOVER;
            }
            nextFollowUp = batch.id == 0 ? nextFollowUp : Math.min(nextFollowUp, batch.followUpAt);
        }
    }

    @Override
    String noReplyReason(PartitionConnection connection) {
        long now = clock.nanos();
        List<String> silent = IntStream.range(0, replicas.length)
                .filter(replica -> now - heardAt[replica] >= DOWN_NANOS)
                .mapToObj(replica -> "server " + replica + " at " + Address.text(replicas[replica]))
                .toList();
        if (replicas.length == 1) {
            return "no reply from server 0 at " + Address.text(replicas[0]) + " " + retries;
        }
        return 2 * silent.size() > replicas.length
                ? "there is no majority: no reply from " + String.join(" or ", silent) + " " + retries
                : "no leader answered for a majority, although " + (replicas.length - silent.size()) + " of "
                        + replicas.length + " replicas are up. They may be overloaded, or cut off from each other "
                        + retries;
    }

    private boolean needsConfirming(OutstandingBatch batch) {
        return confirmsReads
                && batch.kind == Frame.BATCH
                && !batch.requests.get(0).writes();
    }

    private void probe(OutstandingBatch batch, int except) {
        for (int replica = 0; replica < replicas.length; replica++) {
            if (replica != except) {
                send(batch, Frame.PROBE, empty, replicas[replica]);
            }
        }
    }

    private void followUpAt(OutstandingBatch batch, long time) {
        batch.followUpAt = time;
        nextFollowUp = Math.min(nextFollowUp, time);
    }
}
