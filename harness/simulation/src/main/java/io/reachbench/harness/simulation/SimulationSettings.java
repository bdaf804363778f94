package io.reachbench.harness.simulation;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.text.BitRates;
import io.reachbench.text.DeclaredSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The properties of simulated runs. */
public final class SimulationSettings {
    private static final String MEASURED = "measured";

    public static final Setting<Optional<Duration>> COST = measuredOr(
            "sim.cost",
            "0.1us",
            "A server's time for each request. measured replays the busiest server on its real engine. With a fixed time, a seed repeats a run exactly.");
    public static final Setting<Optional<Duration>> PACKET = measuredOr(
            "sim.packet",
            "0",
            "A server's time to receive and answer a request, added to sim.cost. measured replays through a real socket, and adds nothing to a fixed sim.cost.");
    public static final Setting<Duration> LINK = Setting.duration(
            "sim.link",
            "10us",
            "0",
            "1s",
            "One way between a host's program and the switch, with the host's network stack.");
    public static final Setting<Double> BANDWIDTH = Setting.of(
            "sim.bandwidth", BitRates.ACCEPTS, "40Gbps", "Of each server's link, each way.", BitRates::parse);
    public static final Setting<Optional<Integer>> REPLAY = Setting.integer(
                    "sim.replay",
                    0,
                    1000,
                    100_000_000,
                    "Requests with which each binding's busiest server is measured. Unset: as many as the run gives it, from 500,000 to 4 million, or fewer for a run of fewer operations.")
            .optional();
    public static final Setting<List<Fault>> FAULTS = Setting.of(
            "sim.faults",
            "up to " + Fault.MAX
                    + " of ROLE@START+LENGTH with commas between them, such as switch@2s+500ms,server.3@4s+1s",
            "",
            "Kills each role at that time of the measured period, and starts it again after that length.",
            Fault::parseAll);

    public static final List<Setting<?>> ALL = DeclaredSettings.in(SimulationSettings.class);

    private SimulationSettings() {}

    private static Setting<Optional<Duration>> measuredOr(String name, String min, String help) {
        return Setting.of(
                name,
                MEASURED + ", or a duration from " + min + " to 1s with a unit (us, ms, s)",
                MEASURED,
                help,
                text -> text.equalsIgnoreCase(MEASURED) ? Optional.empty() : Optional.of(duration(text, min, "1s")));
    }

    /** Reads a duration as every property does. Throws {@link IllegalArgumentException}. */
    static Duration duration(String text, String min, String max) {
        Setting<Duration> setting = Setting.duration("time", "", min, max, "");
        try {
            return Settings.empty().with(setting.name(), text).get(setting);
        } catch (BadInputException e) {
            throw new IllegalArgumentException(null, e);
        }
    }
}
