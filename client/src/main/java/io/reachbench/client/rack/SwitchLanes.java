package io.reachbench.client.rack;

import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.client.request.Request;
import io.reachbench.client.request.RequestSender;
import io.reachbench.client.request.Retries;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.fragment.Fragment;
import io.reachbench.net.fragment.Reassembly;
import io.reachbench.protocol.control.Message.Lease;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.Fragments;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.protocol.rack.ScanPage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries requests to the switch and matches the replies. A lane has one request outstanding and ids that only rise,
 * which lets the switch tell a retry from a new write, and the client a late reply from the one it awaits.
 */
final class SwitchLanes implements RequestSender {
    private static final int SEQUENCE_BITS = 40;

    /** Most requests leave the queue at once, so one gets its deadline only when it is found waiting at the head. */
    private static final long NO_DEADLINE = Node.NEVER;

    private final Transport transport;
    private final long switchAddress;
    private final long totalTimeoutNanos;
    private final Retries retries;
    private final String noReply;
    private final PreservedRecords preserved;
    private final BurstBudget budget;
    private final @Nullable Request[] outstanding;
    private final @Nullable Reassembly[] reassemblies;
    private final int[] free;
    private final Deque<Request> waiting = new ArrayDeque<>();
    private final ClientHook hook;
    private final Packet out;
    private final Packet reply;
    private final Fragments fragments = new Fragments();
    private final Counter malformed;
    private @Nullable Lease lease;
    private int freeCount;
    private long sequence;
    private long nextSweep = Node.NEVER;

    SwitchLanes(
            int count,
            long switchAddress,
            Settings settings,
            RackDesign design,
            PreservedRecords preserved,
            BurstBudget budget,
            Environment environment) {
        this.switchAddress = switchAddress;
        this.preserved = preserved;
        this.budget = budget;
        hook = new ClientHook(settings, design, environment.counters());
        out = design.newPacket();
        reply = design.newPacket();
        transport = environment.transport();
        totalTimeoutNanos = ClientSettings.totalTimeout(settings).toNanos();
        retries = new Retries(settings, environment.counters());
        noReply = "no reply through the switch at " + Address.text(switchAddress) + " " + retries;
        outstanding = new Request[count];
        reassemblies = new Reassembly[count];
        free = new int[count];
        Arrays.setAll(free, i -> count - 1 - i);
        freeCount = count;
        malformed = environment.counters().declare(Metrics.MALFORMED);
    }

    @Override
    public void submit(Request request) {
        request.digestLow = KeyDigest.low(request.key().array(), request.key().length());
        request.deadline = NO_DEADLINE;
        waiting.add(request);
    }

    /**
     * Moves to other lanes or another epoch. The switch has forgotten which writes it stamped, so sending one again
     * could apply it twice: each outstanding write is unknown. Reads start over.
     */
    void adopt(Lease newLease, long now) {
        for (int lane = 0; lane < outstanding.length; lane++) {
            Request request = outstanding[lane];
            if (request == null) {
                continue;
            }
            release(lane, request);
            if (request.writes()) {
                request.failed(Status.UNKNOWN, "the switch or the controller failed while the write was outstanding");
            } else {
                request.deadline = now + totalTimeoutNanos;
                waiting.addFirst(request);
            }
        }
        lease = newLease;
    }

    /** The number of the last request that was started. */
    long lastStarted() {
        return sequence;
    }

    /** Whether a write with that number or a lower one is still outstanding. */
    boolean awaitsWriteUpTo(long number) {
        for (Request request : outstanding) {
            if (request != null && request.writes() && (request.id & (1L << SEQUENCE_BITS) - 1) <= number) {
                return true;
            }
        }
        return false;
    }

    /** Forgets every request without ending it. */
    void abandon() {
        waiting.clear();
        for (int lane = 0; lane < outstanding.length; lane++) {
            Request request = outstanding[lane];
            if (request != null) {
                release(lane, request);
            }
        }
    }

    void receive(byte[] datagram, int length) {
        if (!reply.parse(datagram, length) || !reply.has(Packet.REPLY)) {
            malformed.increment();
            return;
        }
        int lane = lease == null || reply.epoch() != lease.epoch() ? -1 : reply.lane() - lease.firstLane();
        Request request = lane >= 0 && lane < outstanding.length ? outstanding[lane] : null;
        Fragment fragment = reply.has(Packet.FRAGMENT) ? fragments.parse(reply) : null;
        if (request == null || reply.op() != request.op() || retries.isLate(reply.id(), request.id)) {
            retries.noteLateReply(!reply.has(Packet.FRAGMENT) || (fragment != null && fragment.isFirst()));
        } else if (reply.has(Packet.INLINE)) {
            finish(lane, request, datagram, reply.valueOffset(), reply.valueLength());
        } else if (!reply.has(Packet.FRAGMENT)) {
            finish(lane, request, datagram, reply.bodyOffset(), reply.bodyLength());
        } else if (fragment == null) {
            malformed.increment();
        } else {
            Reassembly reassembly = reassemblies[lane];
            if (reassembly == null) {
                reassembly = new Reassembly();
                reassemblies[lane] = reassembly;
            }
            if (reassembly.add(fragment)) {
                finish(
                        lane,
                        request,
                        reassembly.message().array(),
                        0,
                        reassembly.message().length());
            }
        }
    }

    /**
     * Resends what is overdue and sends what waits.
     *
     * @param notReadyReason why nothing new may be sent now, or null if it may
     */
    long tick(long now, @Nullable String notReadyReason) {
        if (now >= nextSweep) {
            sweep(now);
        }
        while (notReadyReason == null && freeCount > 0 && !waiting.isEmpty() && budget.reserve(waiting.element())) {
            start(waiting.remove(), now);
        }
        return Math.min(nextSweep, expireWaiting(now, notReadyReason));
    }

    private void start(Request request, long now) {
        int lane = free[--freeCount];
        outstanding[lane] = request;
        request.id = (long) Objects.requireNonNull(lease).number() << SEQUENCE_BITS | ++sequence;
        request.sends = 0;
        request.rejections = 0;
        send(lane, request, now);
    }

    private void send(int lane, Request request, long now) {
        request.sends++;
        request.deadline = retries.deadline(now);
        nextSweep = Math.min(nextSweep, request.deadline);
        transmit(lane, request);
    }

    private void transmit(int lane, Request request) {
        Lease current = Objects.requireNonNull(lease);
        out.start(request.op(), current.inlineWidth())
                .epoch(current.epoch())
                .lane(current.firstLane() + lane)
                .id(request.id)
                .digest(request.digestHigh, request.digestLow)
                .token(request.token(current.partitioning()))
                .shape(request.shape());
        hook.sending(request, out);
        byte[] content = request.content().array();
        int length = request.content().length();
        if (out.fitsInline(request.shape(), length)) {
            out.inline(content, 0, length).key(request.key()).sendTo(switchAddress, transport);
        } else {
            fragments.send(out.key(request.key()), content, 0, length, switchAddress, transport);
        }
    }

    private void finish(int lane, Request request, byte[] content, int offset, int length) {
        if (!hook.accepts(reply)) {
            reassemblies[lane] = null;
            if (request.rejections < ClientHook.MAX_REJECTIONS) {
                request.rejections++;
                transmit(lane, request);
            }
            return;
        }
        if (reply.has(Packet.FAILED)) {
            release(lane, request);
            request.failed(
                    Status.ERROR, "a server failed: " + new String(content, offset, length, StandardCharsets.UTF_8));
            return;
        }
        if (request.op() == Op.GET
                ? !RecordShape.isValid(reply.shape(), content, offset, length)
                : request.op() == Op.SCAN && !ScanPage.isValid(content, offset, length)) {
            malformed.increment();
            return;
        }
        // Only the switch has this record, and the caller is about to be told of it.
        if (reply.has(Packet.DIRTY) && request.op() == Op.PUT) {
            preserved.keep(
                    request,
                    reply.version(),
                    request.shape(),
                    request.content().array(),
                    0,
                    request.content().length());
        } else if (reply.has(Packet.DIRTY)) {
            preserved.keep(request, reply.version(), reply.shape(), content, offset, length);
        }
        budget.observe(request, length);
        release(lane, request);
        request.replyVersion = reply.version();
        request.answered(reply.has(Packet.HIT), reply.shape(), content, offset, length);
    }

    private void sweep(long now) {
        nextSweep = Node.NEVER;
        for (int lane = 0; lane < outstanding.length; lane++) {
            Request request = outstanding[lane];
            if (request == null) {
                continue;
            }
            if (request.deadline > now) {
                nextSweep = Math.min(nextSweep, request.deadline);
                continue;
            }
            if (retries.mayResend(request.sends)) {
                send(lane, request, now);
            } else {
                release(lane, request);
                request.failed(request.writes() ? Status.UNKNOWN : Status.TIMEOUT, noReply);
            }
        }
        nextSweep = Math.max(nextSweep, retries.earliestSweep(now));
    }

    /** Fails the requests that have waited too long to be sent at all, and returns when the next will have. */
    private long expireWaiting(long now, @Nullable String notReadyReason) {
        while (!waiting.isEmpty()) {
            Request first = waiting.element();
            if (first.deadline == NO_DEADLINE) {
                waiting.forEach(request -> request.deadline = Math.min(request.deadline, now + totalTimeoutNanos));
            }
            if (first.deadline > now) {
                return first.deadline;
            }
            waiting.remove().failed(Status.TIMEOUT, notReadyReason == null ? noReply : "not sent: " + notReadyReason);
        }
        return Node.NEVER;
    }

    private void release(int lane, Request request) {
        outstanding[lane] = null;
        // Keeping it would pin up to a megabyte to every lane.
        reassemblies[lane] = null;
        free[freeCount++] = lane;
        budget.release(request);
    }
}
