package io.reachbench.controller;

import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.RecordFolder;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The live clients and their lanes. Time is counted in sweeps, so a pause of the controller's own, in which it could not
 * have heard anyone, ends no lease.
 */
final class ClientLeases {
    /** A request id has 23 bits for the lease's number. */
    private static final int MAX_LEASES_PER_EPOCH = (1 << 23) - 1;

    private static final long SWEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    static final class Member {
        final long client;
        final long address;
        final int firstLane;
        final int lanes;
        final RecordFolder folder;
        int leaseNumber;
        long writesEnded;
        int settledIn;
        long lastHeard;

        Member(long client, long address, int firstLane, int lanes, RecordFolder folder) {
            this.folder = folder;
            this.client = client;
            this.address = address;
            this.firstLane = firstLane;
            this.lanes = lanes;
        }
    }

    private final int laneCount;
    private final long leaseSweeps;
    private final ControllerCounters counters;
    private final Map<Long, Member> members = new LinkedHashMap<>();
    private final Map<Long, Member> byAddress = new HashMap<>();
    private final BitSet leased = new BitSet();
    private int leases;
    private long departures;
    private long sweeps;
    private long nextSweep;

    ClientLeases(int firstLane, int laneCount, Duration lease, ControllerCounters counters) {
        leased.set(0, firstLane);
        this.laneCount = laneCount;
        this.counters = counters;
        leaseSweeps = lease.toNanos() / SWEEP_NANOS;
    }

    Collection<Member> all() {
        return members.values();
    }

    /** How many members have left or been dropped. */
    long departures() {
        return departures;
    }

    boolean isMember(long client) {
        return members.containsKey(client);
    }

    @Nullable
    Member at(long address) {
        return byAddress.get(address);
    }

    /** Whether this is a member at its own address, or a new client at an address that no member has.  */
    boolean matchesAddress(long from, long client) {
        Member member = byAddress.get(from);
        return member == null ? !isMember(client) : member.client == client;
    }

    /** Returns null if the client is new and there are no lanes for it. */
    @Nullable
    Member heartbeat(long from, Message.Heartbeat heartbeat) {
        Member member = members.get(heartbeat.client());
        if (member == null) {
            int first = findLanes(heartbeat.lanes());
            if (first < 0 || leases == MAX_LEASES_PER_EPOCH) {
                return null;
            }
            member = new Member(heartbeat.client(), from, first, heartbeat.lanes(), heartbeat.folder());
            member.leaseNumber = ++leases;
            leased.set(first, first + member.lanes);
            members.put(member.client, member);
            byAddress.put(from, member);
        }
        member.settledIn = Math.max(member.settledIn, heartbeat.settledIn());
        member.writesEnded = Math.max(member.writesEnded, heartbeat.writesEnded());
        member.lastHeard = sweeps;
        return member;
    }

    void leave(long client) {
        Member member = members.remove(client);
        if (member != null) {
            departures++;
            byAddress.remove(member.address);
            leased.clear(member.firstLane, member.firstLane + member.lanes);
        }
    }

    /** Request ids belong to an epoch, so the leases of a new one are numbered afresh. */
    void renumber() {
        leases = 0;
        members.values().forEach(member -> member.leaseNumber = ++leases);
    }

    long tick(long now) {
        if (now >= nextSweep) {
            nextSweep = now + SWEEP_NANOS;
            sweeps++;
            for (Member silent : members.values().stream()
                    .filter(member -> sweeps - member.lastHeard > leaseSweeps)
                    .toList()) {
                counters.expiredLeases.increment();
                leave(silent.client);
            }
        }
        return nextSweep;
    }

    /** The first of {@code count} free lanes in a row, or -1. */
    private int findLanes(int count) {
        int first = leased.nextClearBit(0);
        while (count > 0 && count <= laneCount - first) {
            int taken = leased.nextSetBit(first);
            if (taken < 0 || taken - first >= count) {
                return first;
            }
            first = leased.nextClearBit(taken);
        }
        return -1;
    }
}
