package io.reachbench.client.measure;

/** Where client threads hand in their tallies, about once a second, so that recording an operation takes no lock. */
public final class Ledger {
    private final Tally total = new Tally();
    private Tally recent = new Tally();

    /** Takes over the tally's content and leaves it empty. */
    public synchronized void deposit(Tally tally) {
        total.add(tally);
        recent.add(tally);
        tally.clear();
    }

    /** What was deposited since the last call. */
    public synchronized Tally takeRecent() {
        Tally taken = recent;
        recent = new Tally();
        return taken;
    }

    public synchronized Tally total() {
        Tally copy = new Tally();
        copy.add(total);
        return copy;
    }
}
