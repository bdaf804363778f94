package io.reachbench.harness.experiment;

import io.reachbench.api.Binding;
import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import io.reachbench.server.ServerSettings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The rules of capped runs: their rate, their window, and whether the cap was really the limit. */
public final class RateCapRules {
    /** The utilization from which a server counts as the limit. */
    static final double SATURATED = 0.93;

    /** The part of its probed speed at which the fastest binding will run, which leaves the machine room. */
    private static final double HEADROOM = 0.35;

    private static final long MIN_RATE = 10;
    private static final int MIN_WINDOW = 32;

    private RateCapRules() {}

    public static boolean appliesTo(Binding binding) {
        return binding.settings().contains(ServerSettings.RATE);
    }

    static long rateOf(Trial trial) {
        return appliesTo(trial.binding()) ? trial.settings().get(ServerSettings.RATE) : 0;
    }

    static double utilization(long rate, Measurement measured) {
        return shareOfRate(rate, measured, RateCapRules::work);
    }

    /** The part of its rate that the busiest server spent on write-backs. */
    public static double writeBackShare(long rate, Measurement measured) {
        return shareOfRate(rate, measured, Metrics.WRITE_BACKS::in);
    }

    private static double shareOfRate(long rate, Measurement measured, ToLongFunction<Map<String, Long>> count) {
        return measured.growth().servers().stream()
                .map(CounterSample.Part::counters)
                .max(Comparator.comparingLong(RateCapRules::work))
                .filter(busiest -> measured.periodNanos() > 0)
                .map(busiest -> count.applyAsLong(busiest) / (rate * measured.seconds()))
                .orElse(0.0);
    }

    /** What the cap counts. */
    private static long work(Map<String, Long> server) {
        return Metrics.REQUESTS.in(server) + Metrics.WRITE_BACKS.in(server);
    }

    /**
     * A rate that every binding can keep its busiest server at. One whose cache answers nearly everything would push the
     * rate towards zero, so it counts only if all are like that.
     */
    public static long chooseRate(List<RunResult> probes) {
        boolean anyBound = probes.stream().anyMatch(RunResult::serverBound);
        double slowest = probes.stream()
                .filter(probe -> probe.serverBound() || !anyBound)
                .mapToDouble(probe -> probe.busiestRequests() == 0
                        ? 0
                        : (double) probe.busiestRequests() / probe.measured().seconds())
                .min()
                .orElse(0);
        return Math.max(
                MIN_RATE,
                BigDecimal.valueOf(HEADROOM * slowest).round(new MathContext(2)).longValue());
    }

    /**
     * The window of each thread, unless the user sets one. Under a cap it is enough to keep the busiest server at work, and too
     * little for its queue to time out.
     */
    static int defaultWindow(Trial trial, Deployment deployment) {
        int preferred = deployment.preferredWindow();
        if (preferred == 1 || (rateOf(trial) == 0 && !trial.cappedWindow())) {
            return preferred;
        }
        Settings settings = trial.settings();
        long servers = deployment.roles().stream()
                .filter(role -> role.kind().equals(Role.SERVER))
                .count();
        long total = Math.min(
                Math.max(MIN_WINDOW, settings.get(HarnessSettings.CAPPED_WINDOW) * servers), maxOutstanding(trial));
        // A run that is compared with no other can keep to what the binding's buffers hold.
        long limit = trial.cappedWindow() || settings.isSet(HarnessSettings.CAPPED_WINDOW)
                ? DriverSettings.MAX_WINDOW
                : Math.min(DriverSettings.MAX_WINDOW, preferred);
        return (int) Math.max(1, Math.min(limit, total / settings.get(DriverSettings.THREADS)));
    }

    /** As many requests as one server can serve in a quarter of the timeout. */
    static long maxOutstanding(Trial trial) {
        long rate = rateOf(trial);
        for (Setting<?> setting : trial.binding().settings()) {
            // By name, since a user's binding may declare its own.
            if (rate > 0
                    && setting.name().equals(ClientSettings.TIMEOUT.name())
                    && trial.settings().get(setting) instanceof Duration timeout) {
                return (long) (timeout.toNanos() / 4e9 * rate);
            }
        }
        return Long.MAX_VALUE;
    }
}
