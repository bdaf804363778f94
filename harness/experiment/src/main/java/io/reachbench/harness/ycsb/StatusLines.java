package io.reachbench.harness.ycsb;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.harness.config.HarnessSettings;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** The lines of {@code -s} for one run: one as measuring begins, one for each interval, and one at the end. */
public final class StatusLines {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss:SSS", Locale.ROOT);

    private final DecimalFormat decimal = new DecimalFormat("#.##", DecimalFormatSymbols.getInstance(Locale.ROOT));
    private final Settings settings;
    private final Intervals intervals;
    private boolean begun;
    private long lastOperations;

    public StatusLines(Settings settings) {
        this.settings = settings;
        intervals = new Intervals(settings.get(HarnessSettings.STATUS_SECONDS));
    }

    /** The lines that are due. */
    public List<String> at(Progress progress) {
        List<String> lines = new ArrayList<>();
        if (!begun && progress.elapsedNanos() >= 0) {
            begun = true;
            lines.add(head(0, 0));
        }
        intervals.at(progress).ifPresent(interval -> lines.add(line(progress, interval)));
        return lines;
    }

    private String line(Progress progress, Intervals.Interval interval) {
        long operations = interval.tally().operations().count(status -> true);
        long nanos = interval.toNanos() - interval.fromNanos();
        lastOperations += operations;
        StringBuilder line = new StringBuilder(head(interval.toNanos(), lastOperations));
        if (lastOperations > 0) {
            line.append(decimal.format(nanos == 0 ? 0 : operations * 1e9 / nanos))
                    .append(" current ops/sec; ");
        }
        if (progress.fraction() > 0 && progress.fraction() < 1) {
            long seconds = (long) Math.ceil(progress.elapsedNanos() / 1e9 * (1 / progress.fraction() - 1));
            line.append("est completion in ").append(remaining(Duration.ofSeconds(seconds)));
        }
        for (Section section : Sections.of(settings, interval.tally())) {
            line.append(summary(section, interval.tally().micros(section.timed())))
                    .append(' ');
        }
        return line.toString();
    }

    private String head(long nanos, long operations) {
        return settings.get(HarnessSettings.LABEL) + TIME.format(LocalDateTime.now(ZoneId.systemDefault())) + " "
                + nanos / 1_000_000_000 + " sec: " + operations + " operations; ";
    }

    /** In YCSB's words: days and hours, or hours and minutes, or else seconds. */
    static String remaining(Duration time) {
        String text = amount(time.toDays(), "day")
                + amount(time.toHoursPart(), "hour")
                + (time.toDays() == 0 ? amount(time.toMinutesPart(), "minute") : "");
        return text.isEmpty() ? amount(Math.max(1, time.toSeconds()), "second") : text;
    }

    private static String amount(long count, String unit) {
        return count == 0 ? "" : count + " " + unit + (count == 1 ? " " : "s ");
    }

    private String summary(Section section, Histogram micros) {
        return switch (section.format()) {
            case HDRHISTOGRAM ->
                String.format(
                        Locale.ROOT,
                        "[%s: Count=%d, Max=%d, Min=%d, Avg=%s, 90=%d, 99=%d, 99.9=%d, 99.99=%d]",
                        section.name(),
                        micros.getTotalCount(),
                        micros.getMaxValue(),
                        micros.getMinValue(),
                        decimal.format(micros.getMean()),
                        micros.getValueAtPercentile(90),
                        micros.getValueAtPercentile(99),
                        micros.getValueAtPercentile(99.9),
                        micros.getValueAtPercentile(99.99));
            case HISTOGRAM, TIMESERIES ->
                "[" + section.name() + " AverageLatency(us)=" + decimal.format(micros.getMean()) + "]";
            case RAW ->
                String.format(
                        Locale.ROOT,
                        "%s count: %d, average latency(us): %.2f",
                        section.name(),
                        micros.getTotalCount(),
                        micros.getMean());
        };
    }
}
