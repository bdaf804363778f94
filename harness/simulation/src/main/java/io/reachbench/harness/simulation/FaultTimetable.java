package io.reachbench.harness.simulation;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Role;
import io.reachbench.api.Settings;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.sim.Simulation;
import io.reachbench.runtime.sim.SimulatedRole;
import io.reachbench.runtime.sim.VirtualRuntime;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Kills and restarts roles as {@code sim.faults} says, and times each recovery. */
final class FaultTimetable {
    private static final long WATCH_NANOS = 100_000;

    private final Simulation simulation;
    private final VirtualRuntime system;
    private final List<Fault> faults;
    private final List<Outage> begun = new ArrayList<>();

    FaultTimetable(List<Fault> faults, Simulation simulation, VirtualRuntime system) {
        this.faults = faults;
        this.simulation = simulation;
        this.system = system;
    }

    /** Throws {@link BadInputException} for a role that the system lacks, or a fault that would outlast the run. A {@code time} of 0 is no limit. */
    static void check(Topology topology, Duration time) {
        Settings settings = topology.settings();
        List<RoleKind> kinds = topology.kinds();
        for (Fault fault : settings.get(SimulationSettings.FAULTS)) {
            if (kinds.stream()
                    .noneMatch(kind -> kind.indexes().stream()
                            .anyMatch(index -> kind.nameOf(index).equals(fault.role())))) {
                throw new BadInputException(settings.describe(SimulationSettings.FAULTS) + ": there is no "
                        + fault.role() + ". The roles are "
                        + kinds.stream()
                                .map(kind -> kind.nameOf(0)
                                        + (kind.count() > 1 ? " to " + kind.nameOf(kind.count() - 1) : ""))
                                .collect(Collectors.joining(", ")));
            }
            if (!time.isZero() && fault.end().compareTo(time) >= 0) {
                throw new BadInputException(settings.describe(SimulationSettings.FAULTS) + ": " + fault.role()
                        + " would still be down when the run ends. Raise maxexecutiontime");
            }
        }
    }

    /** The measured period begins after {@code warmup}. */
    void start(Duration warmup) {
        faults.forEach(
                fault -> simulation.after(warmup.plus(fault.start()).toNanos(), () -> begun.add(new Outage(fault))));
    }

    /** Why the run did not do what was asked, if it was over before a role was back. */
    Optional<String> shortfall(long periodNanos) {
        return faults.stream()
                .filter(fault -> fault.end().toNanos() >= periodNanos)
                .findFirst()
                .map(fault -> String.format(
                        Locale.ROOT,
                        "the run was over after %.3f s of virtual time, before the end of the fault of %s. Set operationcount=0 and maxexecutiontime",
                        (double) periodNanos / 1e9,
                        fault.role()));
    }

    List<SimulationRecord.Outage> records() {
        return begun.stream().map(Outage::record).toList();
    }

    private long epochsOpened() {
        return system.roles(RoleKind.CONTROLLER).stream()
                .mapToLong(role -> Metrics.EPOCHS_OPENED.in(role.counters()))
                .sum();
    }

    private final class Outage {
        private final Fault fault;
        private final SimulatedRole role;
        private long restartedAt;
        private long epochsBefore;
        private @Nullable Double reopenedSeconds;
        private @Nullable Double refilledSeconds;

        Outage(Fault fault) {
            this.fault = fault;
            role = system.roles().stream()
                    .filter(each -> each.name().equals(fault.role()))
                    .findFirst()
                    .orElseThrow();
            role.kill();
            simulation.after(fault.length().toNanos(), this::restart);
        }

        private void restart() {
            role.start();
            restartedAt = simulation.nanos();
            epochsBefore = epochsOpened();
            // A server's restart begins no epoch.
            if (!role.kind().equals(Role.SERVER)) {
                watch();
            }
        }

        private void watch() {
            double seconds = (double) (simulation.nanos() - restartedAt) / 1e9;
            if (reopenedSeconds == null && epochsOpened() > epochsBefore) {
                reopenedSeconds = seconds;
            }
            if (reopenedSeconds != null && system.roles().stream().allMatch(SimulatedRole::isReady)) {
                refilledSeconds = seconds;
            } else {
                simulation.after(WATCH_NANOS, this::watch);
            }
        }

        SimulationRecord.Outage record() {
            return new SimulationRecord.Outage(
                    fault.role(),
                    (double) fault.start().toNanos() / 1e9,
                    (double) fault.length().toNanos() / 1e9,
                    reopenedSeconds,
                    refilledSeconds);
        }
    }
}
