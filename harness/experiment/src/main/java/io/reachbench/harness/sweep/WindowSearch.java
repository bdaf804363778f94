package io.reachbench.harness.sweep;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.InitialLoad;
import io.reachbench.harness.experiment.JitWarmup;
import io.reachbench.harness.experiment.Preflight;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.experiment.RunningSystem;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.experiment.TrialRunner;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the window at which one binding is fastest on this machine. A gain between two bindings at one window depends
 * on which, since larger batches help them unequally.
 */
final class WindowSearch {
    /** The fact that says how a run's window was chosen. */
    static final String FACT = "windowSearch";

    /** How long it takes, once the code is warm. */
    static final Duration USUAL_LENGTH = Duration.ofSeconds(8);

    private static final Duration WARMUP = Duration.ofMillis(1500);
    private static final int MAX_WARMUPS = 4;
    private static final Duration SETTLE = Duration.ofMillis(80);
    private static final Duration TRY = Duration.ofMillis(300);

    /** A shorter run reaches no limit at any window. */
    private static final long MIN_OPERATIONS = 400_000;

    private static final Duration MIN_TIME = Duration.ofSeconds(2);

    /** A run must have this many windows of operations, or it would be mostly its start and its end. */
    private static final int MIN_WINDOWS = 100;

    /** A larger window only adds latency, unless it is this much faster. */
    private static final double WORTHWHILE = 1.03;

    /** @param how for the {@link #FACT} */
    record Choice(int window, String how) {}

    private WindowSearch() {}

    /** Not for a store that keeps its own data, which the search would change, or for clients on other hosts, which start cold. */
    static boolean appliesTo(Trial uncapped) {
        Settings settings = uncapped.settings();
        RunPlan.Extent extent = uncapped.expectedExtent();
        long operations = extent.operations();
        boolean longEnough = (operations == 0 || operations >= MIN_OPERATIONS)
                && (extent.time().isZero() || extent.time().compareTo(MIN_TIME) >= 0);
        return longEnough
                && settings.get(DriverSettings.WINDOW).isEmpty()
                && settings.get(DriverSettings.TARGET) == 0
                && settings.get(TraceSettings.SPEED) == 0
                && !settings.get(ExperimentSettings.KEEP)
                && !InitialLoad.keepsOwnData(uncapped.binding())
                && uncapped.runtime().hasLocalClients(settings);
    }

    /** Tries the windows in one deployment, in rising and then in falling order, so that a steady drift favours none. */
    static Optional<Choice> run(Trial trial, RunObserver observer) {
        int largest = largestAllowed(trial);
        try (RunningSystem system = TrialRunner.start(trial, trial.workload(), observer, observer::warn)) {
            int preferred = system.deployment().preferredWindow();
            List<Integer> rising = IntStream.of(preferred / 4, preferred, 4 * preferred, 16 * preferred)
                    .filter(window -> window > 0 && (window <= largest || window == preferred))
                    .boxed()
                    .toList();
            if (preferred == 1 || rising.size() == 1) {
                return Optional.empty();
            }
            var unused = JitWarmup.untilWarm(
                    observer.withoutSteps(),
                    MAX_WARMUPS,
                    () -> Optional.of(new TrialRunner(trial.timed(SETTLE, WARMUP), observer).runIn(system)));
            SortedMap<Integer, Double> speeds = new TreeMap<>();
            int tooLarge = Integer.MAX_VALUE;
            for (int i = 0; i < 2 * rising.size() && !observer.stopRequested(); i++) {
                int window = rising.get(Math.min(i, 2 * rising.size() - 1 - i));
                if (window < tooLarge) {
                    Trial attempt = trial.timed(SETTLE, TRY)
                            .with(DriverSettings.WINDOW, window)
                            .with(DriverSettings.DRAIN, "1s");
                    RunResult result = new TrialRunner(attempt, observer).runIn(system);
                    speeds.merge(window, result.measured().throughput() / 2, Double::sum);
                    tooLarge = lostRequests(result) ? window : tooLarge;
                }
            }
            return observer.stopRequested() ? Optional.empty() : fastest(speeds.headMap(tooLarge));
        }
    }

    /** Whether requests were dropped or went unanswered, as when a window overflows a socket buffer. */
    static boolean lostRequests(RunResult result) {
        CounterSample growth = result.measured().growth();
        return result.measured().failed() > 0
                || Stream.concat(growth.roles().stream(), growth.sessions().stream())
                        .anyMatch(part -> part.get(Metrics.SOCKET_DROPS) + part.get(Metrics.TIMEOUTS) > 0);
    }

    static Optional<Choice> fastest(SortedMap<Integer, Double> speeds) {
        double best =
                speeds.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
        String how = speeds.entrySet().stream()
                .map(each -> String.format(Locale.ROOT, "%,.0f op/s at %d", each.getValue(), each.getKey()))
                .collect(Collectors.joining("; "));
        return speeds.entrySet().stream()
                .filter(each -> WORTHWHILE * each.getValue() >= best)
                .findFirst()
                .map(each -> new Choice(each.getKey(), how));
    }

    private static int largestAllowed(Trial trial) {
        long operations = trial.expectedExtent().operations();
        int window = (int)
                (operations == 0
                        ? DriverSettings.MAX_WINDOW
                        : Math.min(
                                DriverSettings.MAX_WINDOW,
                                operations / MIN_WINDOWS / trial.settings().get(DriverSettings.THREADS)));
        for (; window > 1; window /= 2) {
            try {
                Preflight.check(trial.with(DriverSettings.WINDOW, window));
                break;
            } catch (BadInputException tooLarge) {
                // The next is tried.
            }
        }
        return window;
    }
}
