package io.reachbench.harness.ycsb;

import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.harness.config.OutputSettings;
import io.reachbench.harness.report.Rows;
import java.util.List;
import java.util.Objects;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/** One section's rows, in each of YCSB's measurement types. A section without samples has zeros. */
final class LatencyRows {
    private static final List<String> RAW_PERCENTILES = List.of("1", "5", "50", "90", "95", "99", "99.9", "99.99");

    private final Rows rows;
    private final Settings settings;
    private final Section section;
    private final OutcomeTally tally;
    private final Histogram micros;

    LatencyRows(Rows rows, Settings settings, Section section, OutcomeTally tally) {
        this.rows = rows;
        this.settings = settings;
        this.section = section;
        this.tally = tally;
        micros = tally.micros(section.timed());
    }

    /** @param steps may be null unless the section is a time series */
    void add(@Nullable TimeSeries steps) {
        switch (section.format()) {
            case HDRHISTOGRAM -> hdrHistogram();
            case HISTOGRAM -> histogram();
            case TIMESERIES -> timeSeries(Objects.requireNonNull(steps));
            case RAW -> raw();
        }
    }

    private void hdrHistogram() {
        countAndMean();
        range();
        settings.get(OutputSettings.PERCENTILES).forEach(this::percentile);
        returns();
        if (settings.get(OutputSettings.VERBOSE)) {
            for (HistogramIterationValue value : micros.recordedValues()) {
                double count = (double) value.getCountAtValueIteratedTo();
                rows.add(section.name(), Long.toString(value.getValueIteratedTo()), count);
            }
        }
    }

    /** The percentiles are not rounded down to their bucket, which would make them 0 for any fast store. */
    private void histogram() {
        countAndMean();
        rows.add(section.name(), "LatencyVariance(us)", Math.pow(micros.getStdDeviation(), 2));
        range();
        percentile(95);
        percentile(99);
        returns();
        if (settings.get(OutputSettings.VERBOSE)) {
            int buckets = settings.get(OutputSettings.BUCKETS);
            long[] counts = new long[buckets + 1];
            for (HistogramIterationValue value : micros.recordedValues()) {
                long millis = micros.medianEquivalentValue(value.getValueIteratedTo()) / 1000;
                counts[(int) Math.min(buckets, millis)] += value.getCountAtValueIteratedTo();
            }
            for (int i = 0; i <= buckets; i++) {
                rows.add(section.name(), (i == buckets ? ">" : "") + i, counts[i]);
            }
        }
    }

    private void timeSeries(TimeSeries steps) {
        countAndMean();
        range();
        returns();
        steps.forEach(section.timed(), (millis, mean) -> rows.add(section.name(), Long.toString(millis), mean));
    }

    private void raw() {
        String name = section.name();
        rows.add(name, "Total Operations", micros.getTotalCount());
        if (micros.getTotalCount() > 0 && !settings.get(OutputSettings.RAW_NO_SUMMARY)) {
            rows.add(name, "Below is a summary of latency in microseconds:", -1);
            rows.add(name, "Average", micros.getMean());
            rows.add(name, "Min", micros.getMinValue());
            rows.add(name, "Max", micros.getMaxValue());
            RAW_PERCENTILES.forEach(p -> rows.add(name, "p" + p, micros.getValueAtPercentile(Double.parseDouble(p))));
        }
        returns();
    }

    private void countAndMean() {
        rows.add(section.name(), "Operations", micros.getTotalCount());
        rows.add(section.name(), "AverageLatency(us)", micros.getMean());
    }

    private void range() {
        rows.add(section.name(), "MinLatency(us)", micros.getMinValue());
        rows.add(section.name(), "MaxLatency(us)", micros.getMaxValue());
    }

    private void percentile(double percentile) {
        String name = ordinal(percentile) + "PercentileLatency(us)";
        rows.add(section.name(), name, micros.getValueAtPercentile(percentile));
    }

    private void returns() {
        for (Status status : Status.values()) {
            long count = LatencyKey.ALL.stream()
                    .filter(section.returns().and(key -> key.status() == status))
                    .mapToLong(tally::count)
                    .sum();
            if (count > 0) {
                rows.add(section.name(), "Return=" + status, count);
            }
        }
    }

    /** YCSB gives a suffix to whole numbers only: 95th, but 99.9. */
    private static String ordinal(double percentile) {
        int whole = (int) percentile;
        if (whole != percentile) {
            return Double.toString(percentile);
        }
        boolean regular = whole % 10 == 0 || whole % 10 > 3 || whole / 10 == 1;
        return whole + (regular ? "th" : List.of("st", "nd", "rd").get(whole % 10 - 1));
    }
}
