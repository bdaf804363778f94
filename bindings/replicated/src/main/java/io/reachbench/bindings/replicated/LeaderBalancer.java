package io.reachbench.bindings.replicated;

import io.reachbench.net.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Hands each group that this replica leads to the most preferred replica that is up and has caught up. */
final class LeaderBalancer implements Runnable {
    private static final long MAX_LAG_ENTRIES = 64;
    /** A transfer holds writes up, so one that failed is not tried again at once. */
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final ReplicationDesign design;
    private final List<RaftGroupReplica> groups;
    private final Duration election;
    private long pausedUntil = Clock.SYSTEM.nanos();

    LeaderBalancer(ReplicationDesign design, List<RaftGroupReplica> groups, Duration election) {
        this.design = design;
        this.groups = groups;
        this.election = election;
    }

    @Override
    public void run() {
        for (RaftGroupReplica group : groups) {
            if (Clock.SYSTEM.nanos() < pausedUntil || group.readableTerm() == RaftGroupReplica.NO_TERM) {
                continue;
            }
            int best = design.succession(group.number()).stream()
                    .filter(replica -> replica == group.self() || group.couldLead(replica, election, MAX_LAG_ENTRIES))
                    .findFirst()
                    .orElseThrow();
            if (best != group.self() && !group.transferTo(best, election.multipliedBy(2))) {
                pausedUntil = Clock.SYSTEM.nanos() + PAUSE_NANOS;
            }
        }
    }
}
