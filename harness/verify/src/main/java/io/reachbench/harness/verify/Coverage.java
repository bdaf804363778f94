package io.reachbench.harness.verify;

import java.util.Locale;

/** How much some schedules exercised. A pass means little if any of these is 0 for a system that has the feature. */
public final class Coverage {
    long schedules;
    long longSchedules;
    long cutShort;
    long operations;
    long cacheHits;
    long unknownWrites;
    long faults;
    long snapshots;

    public long schedules() {
        return schedules;
    }

    /** The long schedules that ran to their end. */
    public long longSchedules() {
        return longSchedules;
    }

    /** The long schedules that stopped at an operation which the user's own deadlines may have failed. */
    public long cutShort() {
        return cutShort;
    }

    synchronized void add(Coverage other) {
        schedules += other.schedules;
        longSchedules += other.longSchedules;
        cutShort += other.cutShort;
        operations += other.operations;
        cacheHits += other.cacheHits;
        unknownWrites += other.unknownWrites;
        faults += other.faults;
        snapshots += other.snapshots;
    }

    public String describe() {
        return String.format(
                Locale.ROOT,
                "%,d operations (%,d cache hits, %,d unknown writes), %,d crashes and cut-offs, %,d snapshots read",
                operations,
                cacheHits,
                unknownWrites,
                faults,
                snapshots);
    }
}
