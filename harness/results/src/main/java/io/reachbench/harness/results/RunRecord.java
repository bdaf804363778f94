package io.reachbench.harness.results;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.reachbench.api.Status;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.Metrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run in {@code results.json}. All figures are worked out from this form, so a resumed run counts like a new one.
 * Its marks are written after its components, and never read: they follow from those, whichever release saved them.
 *
 * @param machine null in release 0.2.0, as are {@code commit} and {@code requests}
 * @param diagnosis null for an interrupted rotation
 */
@JsonPropertyOrder(alphabetic = true)
public record RunRecord(
        @Required String binding,
        @Required RunMode mode,
        String phase,
        String workload,
        String started,
        @JsonSetter(nulls = Nulls.SET) @Nullable String commit,
        @Nullable MachineDescription machine,
        boolean interrupted,
        double pausedSeconds,
        boolean cold,
        boolean incomplete,
        List<String> losses,
        double seconds,
        double closingSeconds,
        long operations,
        long failed,
        long missing,
        long answeredInPeriod,
        @Nullable Double throughput,
        double hitRatio,
        List<HitPoint> hitCurve,
        List<Long> serverOps,
        @Nullable Long requests,
        @Nullable Double busiestShare,
        @Nullable Double normalizedThroughput,
        @OmittedIfNull @Nullable Finding diagnosis,
        @OmittedIfNull @Nullable CompactionBacklog backlog,
        @OmittedIfNull @Nullable Long engineMemoryBytes,
        @OmittedIfNull @Nullable Cap cap,
        Latency latencyMicros,
        OutcomeCounts outcomes,
        @OmittedIfNull @Nullable Latency intendedLatencyMicros,
        @OmittedIfNull @Nullable Schedule schedule,
        Map<String, ActionResult> actions,
        @OmittedIfNull @Nullable Map<String, KeySpaceResult> keySpaces,
        Plan plan,
        Map<String, Long> failureCauses,
        List<String> errors,
        List<String> warnings,
        List<String> unsafe,
        Map<String, String> facts,
        Map<String, String> properties,
        Map<String, Long> client,
        List<CounterSample.Part> sessions,
        List<CounterSample.Part> roles,
        RunSeries series,
        String intervalLog,
        @OmittedIfNull @Nullable RotationRecord rotation,
        @OmittedIfNull @Nullable SearchRecord search,
        @OmittedIfNull @Nullable SimulationRecord simulation,
        int repeat,
        Point point) {
    /** The fact that says that a shared cluster served other clients during the run. */
    public static final String OTHER_CLIENTS = "otherClients";

    /** The fact that says that a simulation found no window that saturated a server, and could try no larger one. */
    public static final String WINDOW_LIMITED = "windowLimited";

    /** The fact that gives the machine's own speed around a timed run. */
    public static final String MACHINE_SPEED = "machineSpeed";

    /** The hit ratio from which the servers do too little for their load to say anything about capacity. */
    public static final double NEARLY_ALL_HITS = 0.98;

    private static final List<String> UNREFUSED = Stream.of(Status.OK, Status.NOT_FOUND, Status.TIMEOUT, Status.UNKNOWN)
            .map(Status::name)
            .toList();

    /** Of the answered operations. */
    public record Latency(long count, double mean, long min, long p50, long p95, long p99, long p999, long max) {}

    /** The hit ratio of the interval that ends after {@code operations}. */
    public record HitPoint(long operations, double hitRatio) {}

    /** @param writeBacks the part of the busiest server's rate that they took */
    public record Cap(long rate, double utilization, double writeBacks, boolean saturated) {}

    public record OutcomeCounts(long scheduled, long completed, long failed, long unknown, long unsent) {}

    public record Schedule(double target, boolean missedTarget, long maxLagMicros) {}

    /** What became of the operations of one kind, such as {@code READ}. */
    public record ActionResult(
            Map<String, Long> statuses,
            Latency latencyMicros,
            @OmittedIfNull @Nullable Latency intendedLatencyMicros) {}

    public record KeySpaceResult(
            long operations, double hitRatio, Latency latencyMicros, Map<String, ActionResult> actions) {}

    /** @param endless whether only Ctrl-C could end the run. A limit of 0 is none */
    public record Plan(
            boolean endless,
            int threads,
            int window,
            long seed,
            double warmupSeconds,
            long maxOperations,
            double maxSeconds) {
        public static final Plan UNKNOWN = new Plan(false, 0, 0, 0, 0, 0, 0);

        /** The windows of all threads together. */
        public long outstanding() {
            return (long) threads * window;
        }
    }

    /** Fills in the parts that an edited file lacks. */
    public RunRecord {
        latencyMicros = requireNonNullElse(latencyMicros, new Latency(0, 0, 0, 0, 0, 0, 0, 0));
        outcomes = requireNonNullElse(outcomes, new OutcomeCounts(0, 0, 0, 0, 0));
        plan = requireNonNullElse(plan, Plan.UNKNOWN);
        series = requireNonNullElse(series, RunSeries.NONE);
        point = requireNonNullElse(point, Point.ONLY);
        // Release 0.2.0 divided by the operations, which gives no share if an operation is several requests.
        busiestShare = busiestShare != null && busiestShare > 1 ? null : busiestShare;
    }

    /** In op/s. Null if it is {@link #withheld}, as the run's other rates are. Its counts stay. */
    @Override
    public @Nullable Double throughput() {
        return withheld() == null ? throughput : null;
    }

    @Override
    public @Nullable Double normalizedThroughput() {
        return withheld() == null ? normalizedThroughput : null;
    }

    @Override
    public @Nullable RotationRecord rotation() {
        return withheld() == null || rotation == null ? rotation : rotation.withoutTotals();
    }

    /**
     * The throughput even if it is withheld, as YCSB's rows give it. 0 if the file that it was read from withheld it.
     */
    public double rawThroughput() {
        return requireNonNullElse(throughput, 0.0);
    }

    /** The marks that go beside its own figures, the gravest first. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public List<RunMark> marks() {
        return Arrays.stream(RunMark.values())
                .filter(mark -> mark.concerns(RunMark.Subject.FIGURES) && has(mark))
                .toList();
    }

    /** The mark that rules out its rates, or null. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public @Nullable RunMark withheld() {
        return Arrays.stream(RunMark.values())
                .filter(mark -> mark.withholds(RunMark.Subject.FIGURES) && has(mark))
                .findFirst()
                .orElse(null);
    }

    public boolean has(RunMark mark) {
        return MarkRules.applies(mark, this);
    }

    /** Whether an accident ended or spoiled it. */
    public boolean leftOut() {
        return Arrays.stream(RunMark.values()).anyMatch(mark -> mark.leavesRunOut() && has(mark));
    }

    /** Whether its operations had times at which they were due. */
    public boolean paced() {
        return intendedLatencyMicros != null;
    }

    /** Whether its servers each hold a part of the keys and can be capped, so that the busiest bounds the rest. */
    public boolean partitioned() {
        return !serverOps.isEmpty() && KnownProperty.SERVER_RATE.isIn(properties);
    }

    /** Whether a cache answered anything, or was there to. */
    public boolean cached() {
        return hitRatio > 0 || KnownProperty.CACHE_SIZE.isIn(properties);
    }

    /** The growth of the P4 program's counters, and the last values of the registers that were named. */
    public SortedMap<String, Long> programCounters() {
        SortedMap<String, Long> all = new TreeMap<>();
        roles.forEach(role -> all.putAll(role.counters()));
        all.keySet().removeIf(name -> !Metrics.isOfProgram(name));
        return all;
    }

    /** Whether roles were killed on purpose. */
    boolean hadFaults() {
        return simulation != null && !simulation.faults().isEmpty();
    }

    /** Operations that get no answer are a part of what a run with faults measures. */
    boolean hasFailedOperations() {
        boolean refused = actions.values().stream()
                .flatMap(action -> action.statuses().keySet().stream())
                .anyMatch(status -> !UNREFUSED.contains(status));
        return failed > 0 && (!hadFaults() || refused);
    }

    /** Why the run counts as failed, if it does. */
    public List<String> failures() {
        List<String> failures = new ArrayList<>();
        if (pausedSeconds > 0) {
            failures.add(describePause(pausedSeconds));
        }
        if (hasFailedOperations()) {
            StringBuilder text =
                    new StringBuilder(String.format(Locale.ROOT, "%,d of %,d operations failed:", failed, operations));
            failureCauses.forEach(
                    (cause, count) -> text.append(String.format(Locale.ROOT, "%n  %,d x %s", count, cause)));
            failures.add(text.toString());
        }
        failures.addAll(errors);
        return failures;
    }

    public static String describePause(double seconds) {
        return String.format(
                Locale.ROOT,
                "the process was stopped for %,.1f s of the measured period, so the run is incomplete",
                seconds);
    }
}
