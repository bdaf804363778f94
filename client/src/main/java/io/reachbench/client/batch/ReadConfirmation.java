package io.reachbench.client.batch;

import java.util.Arrays;

/** What three replicas have said about one guidance read. It is cleared with the read, so no probe serves two. */
final class ReadConfirmation {
    private static final int REPLICAS = 3;
    private static final int NOBODY = -1;

    private final long[] lowestTerms = new long[REPLICAS];
    private int answeredBy;
    private long answeredIn;

    ReadConfirmation() {
        clear();
    }

    void clear() {
        Arrays.fill(lowestTerms, Long.MAX_VALUE);
        withdraw();
    }

    void probed(int replica, long term) {
        lowestTerms[replica] = Math.min(lowestTerms[replica], term);
    }

    void answered(int leader, long term) {
        answeredBy = leader;
        answeredIn = term;
    }

    /** Forgets the answer, and keeps the probes. */
    void withdraw() {
        answeredBy = NOBODY;
    }

    boolean holdsAnswer() {
        return answeredBy != NOBODY;
    }

    /** Whether it holds one from this term or a later one. */
    boolean holdsAnswerOf(long term) {
        return holdsAnswer() && answeredIn >= term;
    }

    /** Whether a replica other than the one that answered was at or below that term. */
    boolean isComplete() {
        for (int replica = 0; holdsAnswer() && replica < REPLICAS; replica++) {
            if (replica != answeredBy && lowestTerms[replica] <= answeredIn) {
                return true;
            }
        }
        return false;
    }
}
