package io.reachbench.harness.simulation.replay;

import io.reachbench.api.Settings;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.harness.simulation.ServiceTimes;
import io.reachbench.harness.simulation.VirtualRack;
import org.jspecify.annotations.Nullable;

/**
 * All that a simulated run needs to know beforehand.
 *
 * @param replay how the times were measured, or null if they were not
 */
public record ServerProfile(Survey survey, ServiceTimes times, SimulationRecord.@Nullable Replay replay) {
    /** About how many operations a second the rack will do flat out with this window. */
    public double expectedThroughput(Settings settings, int window) {
        return Math.min(survey.capacity(times), window * 1e9 / (double) VirtualRack.roundTripNanos(settings));
    }
}
