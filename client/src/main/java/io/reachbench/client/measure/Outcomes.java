package io.reachbench.client.measure;

/**
 * What became of each operation of the measured period.
 *
 * @param completed the store answered, even if only that it has no such record
 * @param failed the store refused or returned wrong data, or no answer came and nothing changed
 * @param unknown no answer came to a write, which may have taken effect
 * @param unsent it was due, but the run ended before a lane was free for it
 */
public record Outcomes(long completed, long failed, long unknown, long unsent) {
    public long scheduled() {
        return completed + failed + unknown + unsent;
    }
}
