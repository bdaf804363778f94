package io.reachbench.client.request;

import io.reachbench.api.Settings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;

/** The rules of {@code timeout}, {@code retries} and {@code response.filter}, and the counts of what they did. */
public final class Retries {
    /** Bounds how often the lanes are searched for overdue requests, so a resend can be a sixteenth late. */
    private static final int SWEEPS_PER_TIMEOUT = 16;

    private final long timeoutNanos;
    private final int limit;
    private final boolean filter;
    private final String description;
    private final Counter timeouts;
    private final Counter lost;
    private final Counter needless;
    private final Counter resends;
    private final Counter filtered;

    public Retries(Settings settings, Counters counters) {
        timeoutNanos = settings.get(ClientSettings.TIMEOUT).toNanos();
        limit = settings.get(ClientSettings.RETRIES);
        filter = settings.get(ClientSettings.FILTER);
        description = "(timeout=" + settings.text(ClientSettings.TIMEOUT) + ", retries=" + limit + ")";
        timeouts = counters.declare(Metrics.TIMEOUTS);
        lost = counters.declare(Metrics.LOST_PACKETS);
        needless = counters.declare(Metrics.NEEDLESS_TIMEOUTS);
        resends = counters.declare(Metrics.RETRIES);
        filtered = counters.declare(Metrics.FILTERED_REPLIES);
    }

    public long deadline(long sentAt) {
        return sentAt + timeoutNanos;
    }

    public long earliestSweep(long lastSweep) {
        return lastSweep + timeoutNanos / SWEEPS_PER_TIMEOUT;
    }

    /** Counts a timeout of a request that has been sent this often, and a resend if it may have one. */
    public boolean mayResend(int sends) {
        timeouts.increment();
        lost.increment();
        resends.add(sends <= limit ? 1 : 0);
        return sends <= limit;
    }

    public boolean isLate(long replyId, long awaitedId) {
        return filter && replyId != awaitedId;
    }

    /** A timeout counts as a loss until a late reply shows that the request and its reply were only slow. */
    public void noteLateReply(boolean firstFragment) {
        filtered.increment();
        if (lost.get() > 0 && firstFragment) {
            lost.add(-1);
            needless.increment();
        }
    }

    @Override
    public String toString() {
        return description;
    }
}
