package io.reachbench.client.trace;

/**
 * When each request of a trace is due. Timestamps are whole seconds, and sending a second's requests in one burst would
 * measure the burst, so they are spread evenly over it. A reader of its own runs one second ahead to count them.
 */
final class TraceTiming {
    private static final double MAX_NANOS = 1e18;

    private final TraceReader ahead;
    private final double speed;
    private final long firstSecond;
    private boolean more;
    private long second;
    private long requests;
    private long taken;

    TraceTiming(TraceReader ahead, double speed) {
        this.ahead = ahead;
        this.speed = speed;
        more = ahead.next();
        firstSecond = ahead.seconds();
        second = firstSecond;
    }

    /** The next request's time from the trace's start. One whose timestamp goes backwards joins the current second. */
    long nextNanos() {
        if (taken == requests) {
            second = ahead.seconds();
            taken = 0;
            requests = 0;
            do {
                requests++;
                more = more && ahead.next();
            } while (more && ahead.seconds() <= second);
        }
        return nanos((double) taken++ / requests);
    }

    /** When the current second is over. */
    long endNanos() {
        return nanos(1);
    }

    private long nanos(double fraction) {
        return (long) Math.min(MAX_NANOS, ((double) (second - firstSecond) + fraction) * 1e9 / speed);
    }
}
