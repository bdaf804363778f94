package io.reachbench.harness.sweep;

import io.reachbench.client.driver.DriverSettings;
import io.reachbench.harness.experiment.Trial;
import io.reachbench.harness.results.Point;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.simulation.SimulationSettings;
import io.reachbench.server.ServerSettings;
import java.util.List;

/** One run to be made. Repeats count from 1. */
record Job(Comparison comparison, Comparison.Entry entry, int repeat) {
    Point point() {
        return comparison.point;
    }

    RunMode mode() {
        return entry.mode();
    }

    String binding() {
        return entry.name();
    }

    /** Whether its throughput depends on this machine's speed, and not on a cap or on a given cost. */
    boolean followsMachine() {
        return mode() == RunMode.SIMULATED
                ? entry.trial().settings().get(SimulationSettings.COST).isEmpty()
                : mode() != RunMode.CAPPED;
    }

    boolean made(RunRecord run) {
        return run.repeat() == repeat
                && run.binding().equals(binding())
                && run.mode() == mode()
                && run.point().equals(point());
    }

    /** The simulated runs that are measured with this one, which is among them. */
    List<Job> simulatedTogether() {
        return comparison.simulated().stream()
                .map(other -> new Job(comparison, other, repeat))
                .toList();
    }

    /** Each repeat has a seed of its own, so that the spread of the repeats includes that of the random draws. */
    Trial trial(long seed, long rate) {
        Trial planned = entry.trial();
        long first = planned.settings().get(DriverSettings.SEED).orElse(seed);
        Trial seeded = planned.with(DriverSettings.SEED, first + repeat - 1);
        return mode() == RunMode.CAPPED ? seeded.with(ServerSettings.RATE, rate) : seeded;
    }
}
