package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;

import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.RotationRecord;
import io.reachbench.harness.results.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds what limited a run, and what else was wrong with it, by applying the rules in order. */
public final class Diagnosis {
    /** A shorter run reaches no limit. */
    public static final double SHORTEST_SECONDS = 0.5;

    private interface Rule extends Function<Observations, Optional<Finding>> {}

    /** Faults that spoil a run whatever else limits it. */
    private static final List<Rule> LOSSES = List.of(
            ReplicationRules::election,
            NetworkRules::timeoutTooShort,
            NetworkRules::socketOverflow,
            NetworkRules::packetLoss);

    /** Reasons to look no further for the limit. */
    private static final List<Rule> BOUNDS =
            List.of(LoadRules::noAnswers, LoadRules::targetMet, LoadRules::capReached, LoadRules::tooShort);

    /** Pauses, which show in the latency even if the throughput is bounded. */
    private static final List<Rule> PAUSES =
            List.of(StorageRules::writeStall, StorageRules::walDips, CpuRules::garbageCollection);

    /** A cause comes before those that it can bring about. */
    private static final List<Rule> BOTTLENECKS = List.of(
            StorageRules::walWaits,
            StorageRules::syncersBusy,
            CpuRules::otherProcesses,
            ReplicationRules::commitWaits,
            CpuRules::tooManyThreads,
            CpuRules::engineThreads,
            StorageRules::readBeforeWrite,
            LoadRules::smallWindow,
            LoadRules::hotPartition,
            CpuRules::jit,
            ReplicationRules::threadsBusy);

    private Diagnosis() {}

    /** For a run that was neither paused nor a rotation. */
    public static Finding of(RunRecord run) {
        return run.simulation() == null
                ? of(Observations.of(run))
                : SimulationRules.of(Observations.of(run), run.simulation());
    }

    static Finding of(Observations run) {
        List<Finding> found = new ArrayList<>(apply(LOSSES, run));
        Optional<Finding> bound = apply(BOUNDS, run).stream().findFirst();
        bound.ifPresent(found::add);
        found.addAll(apply(PAUSES, run));
        if (bound.isEmpty()) {
            found.addAll(apply(BOTTLENECKS, run));
        }
        Finding limit = found.isEmpty() ? SaturationRules.of(run) : found.get(0);
        if (run.target() == 0) {
            SlowdownRule.of(run).ifPresent(found::add);
        }
        return limit.with(found.stream()
                .filter(other -> other.alarm() && other.cause() != limit.cause())
                .toList());
    }

    /** Timeouts and idle threads follow from a pause, so no rule is applied. */
    public static Finding ofPause(double pausedSeconds, double seconds) {
        return finding(Cause.PAUSED, true)
                .summary("The process was stopped, so the figures say nothing about the store.")
                .evidence("it did not run for %,.1f s of the %,.1f s", pausedSeconds, seconds)
                .remedy("Make the run again, without Ctrl-Z, a frozen container or a machine that swaps.");
    }

    /** A rotation is sound if the busiest partition's server was the limit of its rounds. */
    public static Finding ofRotation(RotationRecord rotation) {
        FindingBuilder limit = rotation.saturated()
                ? finding(Cause.SERVER_CPU, false)
                        .summary("The busiest partition's server was the limit, as it should be in a rotation.")
                : finding(Cause.ROTATION_UNSATURATED, true)
                        .summary(
                                "The busiest partition's server was not kept busy, so the total understates the rack.");
        return limit.evidence(
                        "%d of its %d rounds were not bound by a server",
                        rotation.roundsNotServerBound(), rotation.rounds().size())
                .remedy(
                        rotation.saturated()
                                ? "Add servers, or put a cache, or a larger one, in front of the hot keys."
                                : "Raise window, give the client and the switch cores of their own, or use capped runs.");
    }

    private static List<Finding> apply(List<Rule> rules, Observations run) {
        return rules.stream().flatMap(rule -> rule.apply(run).stream()).toList();
    }
}
