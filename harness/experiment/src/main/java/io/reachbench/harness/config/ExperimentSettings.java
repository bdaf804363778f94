package io.reachbench.harness.config;

import io.reachbench.api.Setting;
import io.reachbench.text.DeclaredSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The properties with which a file describes a whole experiment, and those of rotation and of the rate search. */
public final class ExperimentSettings {
    /** When a comparison loads the records. */
    public enum Load {
        AUTO,
        ALWAYS
    }

    public static final int MAX_REPEATS = 100;

    public static final Setting<String> TITLE = Setting.text("experiment.title", "", "The heading of the results.");
    public static final Setting<String> BINDINGS = Setting.text(
            "experiment.bindings", "nocache,farreach", "The bindings to compare, if the command names none.");
    public static final Setting<String> MODES = Setting.text(
            "experiment.modes",
            "uncapped,capped",
            "Any of simulated, uncapped, capped and rotation. --modes sets it too. Unless set, compare adds simulated.");
    public static final Setting<Integer> REPEAT =
            Setting.integer("experiment.repeat", 1, 1, MAX_REPEATS, "Times to make each run. --repeat sets it too.");
    public static final Setting<Optional<Path>> WORKLOAD = Setting.path(
                    "experiment.workload", "", "A workload file whose properties apply where no other sets them.")
            .optional();
    public static final Setting<String> VARY =
            Setting.text("experiment.vary", "", "What sweep's --vary takes, with semicolons between properties.");
    public static final Setting<String> POINTS =
            Setting.text("experiment.points", "", "What sweep's --point takes, with semicolons between points.");

    public static final Setting<Load> LOAD = Setting.choice(
            "data.load",
            Load.AUTO,
            "auto loads the records only for a workload that reads, or a store that keeps its own data.");
    public static final Setting<Boolean> KEEP = Setting.flag(
            "data.keep", "false", "Let each run go on with the data that the last one left, instead of fresh data.");

    public static final Setting<Duration> SURVEY = Setting.duration(
            "rotation.survey", "2s", "10ms", "1h", "How long the whole workload runs to find the busiest server.");
    public static final Setting<Duration> ROUND =
            Setting.duration("rotation.round", "1s", "10ms", "1m", "How long each round of a rotation is measured.");
    public static final Setting<Duration> ROUND_SETTLE =
            Setting.duration("rotation.settle", "200ms", "0", "1m", "The warm-up of each round.");

    public static final Setting<Optional<Duration>> P99 = Setting.duration(
                    "search.p99",
                    "",
                    "1us",
                    "1h",
                    "Search for the highest rate whose p99, from the schedule, is within this. --p99 sets it too.")
            .optional();
    public static final Setting<Integer> STEPS =
            Setting.integer("search.steps", 6, 1, 20, "Rates that a search tries. Each halves what is left to search.");
    public static final Setting<Duration> STEP = Setting.duration(
            "search.duration",
            "3s",
            "10ms",
            "1h",
            "How long a search measures each rate. Unless set, a simulated search takes a million operations.");

    public static final List<Setting<?>> ALL = DeclaredSettings.in(ExperimentSettings.class);

    private ExperimentSettings() {}
}
