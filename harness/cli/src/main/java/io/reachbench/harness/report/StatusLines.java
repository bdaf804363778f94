package io.reachbench.harness.report;

import io.reachbench.client.driver.Progress;
import io.reachbench.client.measure.Latencies;
import io.reachbench.client.workload.Action;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.HdrHistogram.Histogram;

/** The periodic lines of {@code -s} for one run, in YCSB's format. */
public final class StatusLines {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss:SSS", Locale.ROOT);

    /** Threads hand in their latencies on the second, so a line waits this long for them. */
    private static final long LAG_NANOS = 50_000_000;

    private final long intervalNanos;
    private long lastNanos;
    private long lastOperations;

    public StatusLines(int intervalSeconds) {
        intervalNanos = intervalSeconds * 1_000_000_000L;
    }

    /** The next line, if one is due. */
    public Optional<String> at(Progress progress) {
        long nanos = progress.elapsedNanos();
        if (nanos < (lastNanos / intervalNanos + 1) * intervalNanos + LAG_NANOS) {
            return Optional.empty();
        }
        StringBuilder line = new StringBuilder(String.format(
                Locale.ROOT,
                "%s %d sec: %d operations; %.2f current ops/sec;",
                TIME.format(LocalDateTime.now(ZoneId.systemDefault())),
                nanos / 1_000_000_000,
                progress.operations(),
                (progress.operations() - lastOperations) * 1e9 / (nanos - lastNanos)));
        if (progress.fraction() > 0) {
            long seconds = (long) Math.ceil(nanos / 1e9 * (1 / progress.fraction() - 1));
            line.append(" est completion in ").append(seconds).append(seconds == 1 ? " second" : " seconds");
        }
        Latencies recent = progress.ledger().takeRecent().operationsAndSteps();
        for (Action action : Action.values()) {
            line.append(summary(action.label(), recent.micros(action::equals, YcsbText::succeeded)));
            line.append(summary(
                    action.label() + "-FAILED", recent.micros(action::equals, status -> !YcsbText.succeeded(status))));
        }
        lastNanos = nanos;
        lastOperations = progress.operations();
        return Optional.of(line.toString());
    }

    private static String summary(String name, Histogram micros) {
        if (micros.getTotalCount() == 0) {
            return "";
        }
        return String.format(
                Locale.ROOT,
                " [%s: Count=%d, Max=%d, Min=%d, Avg=%.2f, 90=%d, 99=%d, 99.9=%d, 99.99=%d]",
                name,
                micros.getTotalCount(),
                micros.getMaxValue(),
                micros.getMinValue(),
                micros.getMean(),
                micros.getValueAtPercentile(90),
                micros.getValueAtPercentile(99),
                micros.getValueAtPercentile(99.9),
                micros.getValueAtPercentile(99.99));
    }
}
