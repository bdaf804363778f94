package io.reachbench.harness.cli;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.harness.config.ExperimentSettings;
import io.reachbench.harness.experiment.RateCapRules;
import io.reachbench.harness.results.RunMode;
import io.reachbench.harness.sweep.Points;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code compare} and {@code sweep} take beside the workload. Each wins over its {@code experiment.} property. */
final class ExperimentOptions {
    @Parameters(
            paramLabel = "BINDING",
            description = "The systems under test. Gains are over the first (default: nocache farreach)."
                    + " BINDING:NAME=VALUE is a variant with that property.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--cluster",
            paramLabel = "FILE",
            description = "Start each run's roles and clients on this file's hosts.")
    @Nullable
    Path cluster;

    @Option(
            names = "--modes",
            paramLabel = "MODE,...",
            description = "Which runs to make, of uncapped, capped and rotation (default: uncapped,capped).")
    List<String> modes = new ArrayList<>();

    @Option(
            names = "--repeat",
            paramLabel = "N",
            description = "Make each run N times, in turns, and show medians. From 6 on, with confidence intervals.")
    @Nullable
    Integer repeats;

    @Option(
            names = "--p99",
            paramLabel = "TIME",
            description = "Search for the highest rate that keeps the p99 latency within this, such as 5ms.")
    @Nullable
    String p99;

    @Option(
            names = "--no-load",
            description = "Do not load a store that keeps its own data, such as a YCSB binding's: it has the records.")
    boolean noLoad;

    @Option(names = "--out", paramLabel = "DIR", description = "Where the results go (default: results/DATE-TIME).")
    @Nullable
    Path out;

    List<String> bindings(Settings given) {
        List<String> chosen = names.isEmpty() ? Points.split(given.get(ExperimentSettings.BINDINGS), "[,\\s]") : names;
        if (chosen.isEmpty()) {
            throw new BadInputException(given.describe(ExperimentSettings.BINDINGS) + ": name a binding");
        }
        return chosen;
    }

    /** The default has capped runs only if some binding can make them. */
    Set<RunMode> modes(Settings given, List<Binding> bindings) {
        if (modes.isEmpty()
                && !given.isSet(ExperimentSettings.MODES)
                && bindings.stream().noneMatch(RateCapRules::appliesTo)) {
            return Set.of(RunMode.UNCAPPED);
        }
        String text = modes.isEmpty() ? given.get(ExperimentSettings.MODES) : String.join(",", modes);
        Set<RunMode> chosen =
                Points.split(text, ",").stream().map(RunMode::parse).collect(Collectors.toSet());
        if (chosen.isEmpty()) {
            throw new BadInputException("--modes: expected any of uncapped, capped and rotation");
        }
        return chosen;
    }

    int repeats(Settings given) {
        if (repeats == null) {
            return given.get(ExperimentSettings.REPEAT);
        } else if (repeats < 1 || repeats > ExperimentSettings.MAX_REPEATS) {
            throw new BadInputException(
                    "--repeat " + repeats + ": expected a number from 1 to " + ExperimentSettings.MAX_REPEATS);
        }
        return repeats;
    }

    Settings withP99(Settings given) {
        return p99 == null ? given : given.with(ExperimentSettings.P99.name(), p99, "--p99");
    }
}
