package io.reachbench.harness.report.diagnosis;

import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.RotationRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds what limited a run, and what else was wrong with it, by asking the rules in order. */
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

    public static Finding of(Observations run) {
        List<Finding> found = new ArrayList<>(apply(LOSSES, run));
        Optional<Finding> bound = apply(BOUNDS, run).stream().findFirst();
        bound.ifPresent(found::add);
        found.addAll(apply(PAUSES, run));
        if (bound.isEmpty()) {
            found.addAll(apply(BOTTLENECKS, run));
        }
        Finding limit = found.isEmpty() ? SaturationRules.of(run) : found.get(0);
        if (run.setup().target() == 0) {
            SlowdownRule.of(run).ifPresent(found::add);
        }
        return limit.with(found.stream()
                .filter(other -> other.alarm() && other.cause() != limit.cause())
                .toList());
    }

    /** Timeouts and idle threads follow from a pause, so no rule is asked. */
    public static Finding ofPause(double pausedSeconds, double seconds) {
        return new Finding(
                Cause.PAUSED,
                true,
                "The process was stopped, so the figures say nothing about the store.",
                List.of(Wording.sentence("it did not run for %,.1f s of the %,.1f s", pausedSeconds, seconds)),
                "Make the run again, without Ctrl-Z, a frozen container or a machine that swaps.");
    }

    /** A rotation is sound if the busiest partition's server was the limit of its rounds. */
    public static Finding ofRotation(RotationRecord rotation) {
        List<String> evidence = List.of(Wording.sentence(
                "%d of its %d rounds were not bound by a server",
                rotation.roundsNotServerBound(), rotation.rounds().size()));
        return rotation.saturated()
                ? new Finding(
                        Cause.SERVER_CPU,
                        false,
                        "The busiest partition's server was the limit, as it should be in a rotation.",
                        evidence,
                        "Add servers, or put a cache, or a larger one, in front of the hot keys.")
                : new Finding(
                        Cause.ROTATION_UNSATURATED,
                        true,
                        "The busiest partition's server was not kept busy, so the total understates the rack.",
                        evidence,
                        "Raise window, give the client and the switch cores of their own, or use capped runs.");
    }

    private static List<Finding> apply(List<Rule> rules, Observations run) {
        return rules.stream().flatMap(rule -> rule.apply(run).stream()).toList();
    }
}
