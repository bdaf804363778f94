package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;
import static io.reachbench.harness.report.diagnosis.Wording.percent;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.KnownProperty;
import io.reachbench.metrics.CounterSample.Part;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;

/** Requests that were sent twice, or never arrived. */
final class NetworkRules {
    /** Needless timeouts for each answered operation. */
    private static final double NEEDLESS = 0.005;

    /** The part of the window's time that went on waiting for lost datagrams. */
    private static final double STALLED = 0.005;

    private static final Setting<Duration> TIMEOUT =
            Setting.duration(KnownProperty.TIMEOUT.key(), "0", "0", "10000h", "");
    private static final Metric DROPS = Metrics.SOCKET_DROPS;
    private static final Metric LOST = Metrics.LOST_PACKETS;

    private NetworkRules() {}

    static Optional<Finding> timeoutTooShort(Observations run) {
        long needless = run.ofClients(Metrics.NEEDLESS_TIMEOUTS);
        if (needless <= 0 || (double) needless < NEEDLESS * (double) run.answered()) {
            return Optional.empty();
        }
        long slowest = run.series().p99().stream().reduce(0L, Math::max);
        return Optional.of(finding(Cause.TIMEOUT_TOO_SHORT, true)
                .summary("The timeout is too short: requests that were only slow were sent again,"
                        + " which adds to the load.")
                .evidence(
                        "%,d of %,d timeouts were needless, and %,d late replies were filtered",
                        needless, run.ofClients(Metrics.TIMEOUTS), run.ofClients(Metrics.FILTERED_REPLIES))
                .evidence("the p99 latency reached %,d us, with %s", slowest, run.setting(KnownProperty.TIMEOUT))
                .remedy("Raise timeout to several times the p99 latency, or lower window."));
    }

    static Optional<Finding> socketOverflow(Observations run) {
        long drops = drops(run);
        // One drop may be many datagrams that the kernel had joined, and one that has not timed out yet is not counted
        // as lost.
        if (drops == 0 || stalledShare(run, Math.max(drops, run.ofClients(LOST))) < STALLED) {
            return Optional.empty();
        }
        Part worst = run.requestPath().stream()
                .max(Comparator.comparingLong(part -> part.get(DROPS)))
                .orElseThrow();
        return Optional.of(finding(Cause.SOCKET_OVERFLOW, true)
                .summary("A socket's receive buffer overflowed, and each dropped request held its"
                        + " lane until the timeout.")
                .evidence(
                        "the kernel dropped %,d packets, %,d of them at %s",
                        drops, worst.get(DROPS), Wording.name(worst))
                .evidence(
                        "%,d requests had timed out as lost, with %s and %,d outstanding",
                        run.ofClients(LOST), run.setting(KnownProperty.TIMEOUT), run.outstanding())
                .remedy("Raise socket.rcvbuf and net.core.rmem_max (see `ycsb doctor`), or lower window."));
    }

    static Optional<Finding> packetLoss(Observations run) {
        long lost = run.ofClients(LOST);
        double stalled = stalledShare(run, lost);
        // Where most timeouts are needless, the rest are probably those whose late replies are still on their way.
        if (drops(run) > 0 || stalled < STALLED || lost <= run.ofClients(Metrics.NEEDLESS_TIMEOUTS)) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.PACKET_LOSS, true)
                .summary("Requests or replies were lost, although no receive buffer was seen to overflow.")
                .evidence("%,d timeouts got no late reply, and held about %s of the window", lost, percent(stalled))
                .remedy("Check the network and that every role is up. A shorter timeout makes each loss cheaper."));
    }

    private static long drops(Observations run) {
        return run.requestPath().stream().mapToLong(part -> part.get(DROPS)).sum();
    }

    /** Zero if it is no duration. A user's binding may have a {@code timeout} of any form. */
    private static Duration timeout(Observations run) {
        try {
            return run.parsed(TIMEOUT);
        } catch (BadInputException notADuration) {
            return Duration.ZERO;
        }
    }

    /** A loss holds a lane for the timeout, or on average for half of a period that is shorter. */
    private static double stalledShare(Observations run, long losses) {
        double heldNanos = Math.min((double) timeout(run).toNanos(), run.seconds() * 1e9 / 2);
        return Math.min(1, run.share((double) losses * heldNanos) / (double) run.outstanding());
    }
}
