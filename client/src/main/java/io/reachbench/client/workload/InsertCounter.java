package io.reachbench.client.workload;

/**
 * Numbers new records, and knows how many exist without a gap although inserts end out of order. Outstanding inserts
 * form a list in the order they began, so the first one marks the gap, and no backlog can overflow anything.
 */
final class InsertCounter {
    /** A lane's place in the list. */
    static final class Ticket {
        private long record;
        private Ticket earlier = this;
        private Ticket later = this;
    }

    private final Ticket ends = new Ticket();
    private final InsertRange share;
    private long next;
    private long firstFailed = Long.MAX_VALUE;
    private volatile long existing;

    InsertCounter(InsertRange share) {
        this.share = share;
        next = share.total();
        existing = next;
    }

    /**
     * Every record below this number, as {@link InsertRange#record} counts them, was loaded, or its insert was
     * acknowledged.
     */
    long existing() {
        return existing;
    }

    /** Returns the record to insert. */
    synchronized long begin(Ticket ticket) {
        ticket.record = next++;
        ticket.earlier = ends.earlier;
        ticket.later = ends;
        ends.earlier.later = ticket;
        ends.earlier = ticket;
        return share.record(ticket.record);
    }

    synchronized void end(Ticket ticket, boolean stored) {
        ticket.earlier.later = ticket.later;
        ticket.later.earlier = ticket.earlier;
        if (!stored) {
            firstFailed = Math.min(firstFailed, ticket.record);
        }
        existing = Math.min(firstFailed, ends.later == ends ? next : ends.later.record);
    }
}
