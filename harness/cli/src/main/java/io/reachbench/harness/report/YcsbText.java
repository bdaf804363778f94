package io.reachbench.harness.report;

import io.reachbench.api.Status;
import io.reachbench.client.measure.Latencies;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.workload.Action;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.experiment.Mode;
import io.reachbench.harness.experiment.RunResult;
import java.io.PrintWriter;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.util.List;
import org.HdrHistogram.Histogram;

/** Prints a run as YCSB's {@code [SECTION], Name, value} rows. Every value is a number, so its parsers read ours too. */
public final class YcsbText {
    private final PrintWriter out;
    private final RunResult run;

    private YcsbText(PrintWriter out, RunResult run) {
        this.out = out;
        this.run = run;
    }

    public static void print(PrintWriter out, RunResult run) {
        YcsbText text = new YcsbText(out, run);
        text.overall();
        text.garbageCollection();
        text.actions();
        text.system();
        out.flush();
    }

    static boolean succeeded(Status status) {
        return status == Status.OK || status == Status.BATCHED_OK;
    }

    private void overall() {
        row("OVERALL", "RunTime(ms)", run.measured().periodNanos() / 1_000_000);
        row("OVERALL", "Throughput(ops/sec)", run.measured().throughput());
        if (run.measured().interrupted()) {
            row("OVERALL", "Interrupted", 1);
        }
    }

    /** As in YCSB, these cover the life of the process, so the percentage is of that. */
    private void garbageCollection() {
        double uptimeMillis =
                (double) Math.max(1, ManagementFactory.getRuntimeMXBean().getUptime());
        long count = 0;
        long millis = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            String name = collector.getName().replace(' ', '_');
            row("TOTAL_GCS_" + name, "Count", collector.getCollectionCount());
            row("TOTAL_GC_TIME_" + name, "Time(ms)", collector.getCollectionTime());
            row("TOTAL_GC_TIME_%_" + name, "Time(%)", 100 * collector.getCollectionTime() / uptimeMillis);
            count += collector.getCollectionCount();
            millis += collector.getCollectionTime();
        }
        row("TOTAL_GCs", "Count", count);
        row("TOTAL_GC_TIME", "Time(ms)", millis);
        row("TOTAL_GC_TIME_%", "Time(%)", 100 * millis / uptimeMillis);
    }

    private void actions() {
        Latencies latencies = run.measured().tally().operationsAndSteps();
        for (Action action : Action.values()) {
            Histogram good = latencies.micros(action::equals, YcsbText::succeeded);
            Histogram bad = latencies.micros(action::equals, status -> !succeeded(status));
            if (good.getTotalCount() + bad.getTotalCount() == 0) {
                continue;
            }
            latency(action.label(), good);
            for (Status status : Status.values()) {
                if (latencies.count(action, status) > 0) {
                    row(action.label(), "Return=" + status, latencies.count(action, status));
                }
            }
            if (bad.getTotalCount() > 0) {
                latency(action.label() + "-FAILED", bad);
            }
        }
    }

    private void latency(String section, Histogram micros) {
        row(section, "Operations", micros.getTotalCount());
        row(section, "AverageLatency(us)", micros.getMean());
        row(section, "MinLatency(us)", micros.getMinValue());
        row(section, "MaxLatency(us)", micros.getMaxValue());
        for (double percentile : run.trial().settings().get(HarnessSettings.PERCENTILES)) {
            row(section, ordinal(percentile) + "PercentileLatency(us)", micros.getValueAtPercentile(percentile));
        }
    }

    private void system() {
        Measurement measured = run.measured();
        row("CLIENT", "Window", run.plan().window());
        measured.growth().sessionTotals().forEach((name, count) -> row("CLIENT", capitalized(name), count));
        List<Long> requests = measured.serverRequests();
        if (!requests.isEmpty()) {
            row("CACHE", "HitRatio", measured.tally().hitRatio());
            row("SERVERS", "Requests", requests.stream().reduce(0L, Long::sum).longValue());
            row("SERVERS", "BusiestShare", run.busiestShare());
        }
        run.hitCurve().forEach(point -> row("HIT-CURVE", Long.toString(point.operations()), point.hitRatio()));
        if (run.mode() == Mode.CAPPED) {
            row("CAPPED", "ServerRate(ops/sec)", run.serverRate());
            row("CAPPED", "BusiestUtilization", run.utilization());
        }
    }

    private void row(String section, String name, long value) {
        out.println("[" + section + "], " + name + ", " + value);
    }

    private void row(String section, String name, double value) {
        // Without an exponent, which shell scripts cannot read.
        String digits = BigDecimal.valueOf(value).toPlainString();
        out.println("[" + section + "], " + name + ", " + digits);
    }

    static String capitalized(String name) {
        return name.isEmpty() ? name : Character.toUpperCase(name.charAt(0)) + name.substring(1);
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
