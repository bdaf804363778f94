package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Dataset;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.controller.InitialNumbers;
import io.reachbench.net.sim.Simulation;
import io.reachbench.p4.compiler.CoveredProgram;
import io.reachbench.p4.compiler.ir.Branch;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.Versions;
import io.reachbench.runtime.sim.Scenario;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.server.ServerSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Compiles a rack's program at several sizes, and draws each schedule's sizes, settings and first numbers. */
final class RackScenarios implements ScenarioFactory {
    /** Settings that size the program, and in how many of 10 short schedules. */
    private record Size(Settings settings, int share) {}

    private record Build(Settings settings, CoveredProgram program) {}

    private static final List<Size> SIZES = List.of(
            new Size(Settings.empty(), 4),
            new Size(sized(2, 16, 64), 3),
            new Size(sized(300, 256, 600), 1),
            new Size(sized(40, Packet.MAX_INLINE_BYTES - Packet.MAX_DESIGN_BYTES, 64), 1),
            new Size(sized(200_000, 8, 65_536), 1));

    /** Keys get hot, and failures are noticed, within the few operations of a short schedule. */
    private static final Settings QUICK = Settings.empty()
            .with("cache.sample", "1")
            .with("cache.threshold", "2")
            .with("cache.halflife", "16")
            .with("switch.probe", "50ms")
            .with("client.lease", "1s");

    /** Each short schedule draws one value of each. */
    private static final Map<String, List<String>> VARIED = Map.of(
            "servers", List.of("1", "2", "3"),
            "partition", List.of("hash", "range"),
            "timeout", List.of("8ms", "25ms", "60ms"),
            "retries", List.of("2", "5", "12"),
            "snapshot.period", List.of("0", "40ms", "200ms", "1s"),
            "server.rate", List.of("0", "0", "0", "1000"),
            "switch.suspect", List.of("60ms", "500ms"),
            "server.batch", List.of("1", "256", "256"),
            "server.versioncheck", List.of("marks", "marks", "always"),
            "cache.preload", List.of("true", "true", "false"));

    /** A snapshot that the schedule did not ask for would make the slots safe just before it kills the switch. */
    private static final Settings WIDE = Settings.empty().with("snapshot.period", "0");

    private static final Settings DEEP = Settings.empty().with("servers", "2").with("snapshot.period", "100ms");

    /** Some values of these make operations fail even on a fair network. */
    private static final List<Setting<?>> DEADLINES = List.of(
            ClientSettings.TIMEOUT,
            ClientSettings.RETRIES,
            ServerSettings.RATE,
            ControllerSettings.LEASE,
            ControllerSettings.SUSPECT);

    private static final int SLOTS_IN_USE = 2;

    /** The history of more would not fit the default heap. Of a larger cache, a wide schedule uses the last slots. */
    private static final int MAX_WIDE_SLOTS = 20_000;

    /** More than the clients of a short schedule lease. */
    private static final int LANES_IN_USE = 64;

    /** More epochs, generations or cuts than a short schedule goes through. */
    private static final int HEADROOM = 10_000;

    private final RackBinding binding;
    private final Settings given;
    private final Map<Map<String, String>, CoveredProgram> programs = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    /** Each as often as its share. The first has the default sizes, if the program compiles at those. */
    private final List<Build> builds = new ArrayList<>();

    private final Build wide;

    RackScenarios(RackBinding binding, Settings given, Dataset dataset) {
        this.binding = binding;
        this.given = given;
        List<BadInputException> refusals = new ArrayList<>();
        Settings first = null;
        for (Size size : SIZES) {
            try {
                builds.addAll(Collections.nCopies(size.share(), build(QUICK.with(size.settings()), dataset)));
                first = first == null ? size.settings() : first;
            } catch (BadInputException e) {
                // No run can use the program at this size either.
                refusals.add(e);
                warnings.add("the program is not checked with "
                        + (size.settings().asMap().isEmpty()
                                ? "the default sizes"
                                : size.settings().asMap())
                        + ", where it does not compile: "
                        + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            }
        }
        if (first == null) {
            throw refusals.get(0);
        }
        wide = build(first, dataset);
    }

    @Override
    public Scenario start(Simulation simulation, Dataset dataset, Scale scale) {
        Build build =
                switch (scale) {
                    case SHORT -> simulation.pick(builds);
                    case WIDE -> wide;
                    case DEEP -> builds.get(0);
                };
        Settings open =
                switch (scale) {
                    case SHORT -> simulation.draw(VARIED);
                    case WIDE -> WIDE;
                    case DEEP -> DEEP;
                };
        Rack rack = binding.rack(open.with(build.settings()), dataset);
        ControllerConfig whole = rack.controllerConfig(true);
        int slots = Math.min(whole.slots(), scale == Scale.WIDE ? MAX_WIDE_SLOTS : SLOTS_IN_USE);
        InitialNumbers origin =
                switch (scale) {
                    case SHORT -> drawOrigin(whole, slots, simulation.random());
                    case WIDE -> new InitialNumbers(whole.slots() - slots, 0, 0, 0, 0);
                    case DEEP -> InitialNumbers.ZERO;
                };

        boolean mustAnswer = DEADLINES.stream().noneMatch(given::isSet);
        return new RackScenario(
                rack, whole.withSlotsAndNumbers(slots, origin), build.program(), simulation, scale, mustAnswer);
    }

    @Override
    public List<String> unreached() {
        Set<Branch> unreached = new TreeSet<>();
        programs.values().forEach(program -> unreached.addAll(program.branches()));
        programs.values().forEach(program -> unreached.removeAll(program.reached()));
        return unreached.stream().map(Branch::toString).toList();
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    private Build build(Settings sizes, Dataset dataset) {
        Rack rack = binding.rack(sizes.with(given), dataset);
        return new Build(
                rack.settings(),
                programs.computeIfAbsent(
                        rack.defines(), unused -> rack.compile().covered()));
    }

    private static InitialNumbers drawOrigin(ControllerConfig plan, int slots, RandomGenerator random) {
        return new InitialNumbers(
                drawNumber(plan.slots() - slots, random),
                drawNumber(Math.max(0, plan.lanes() - LANES_IN_USE), random),
                drawNumber(Integer.MAX_VALUE - HEADROOM, random),
                drawNumber(Integer.MAX_VALUE - HEADROOM, random),
                drawNumber(Versions.MAX_EPOCH - HEADROOM, random));
    }

    /** From 0 to {@code max}. Often it is just below a power of two or of ten, which the schedule then crosses. */
    private static int drawNumber(int max, RandomGenerator random) {
        int base = random.nextInt(4) == 0 ? 10 : 2;
        List<Long> powers = Stream.iterate(1L, power -> power <= max + 1L, power -> power * base)
                .toList();
        return switch (random.nextInt(8)) {
            case 0, 1 -> 0;
            case 2 -> max;
            case 3 -> random.nextInt(max + 1);
            default -> (int) Math.max(0, powers.get(random.nextInt(powers.size())) - random.nextInt(1, 5));
        };
    }

    private static Settings sized(int slots, int valueBytes, int lanes) {
        return Settings.empty()
                .with("cache.size", Integer.toString(slots))
                .with(SwitchSettings.VALUE_BYTES.name(), Integer.toString(valueBytes))
                .with(SwitchSettings.LANES.name(), Integer.toString(lanes));
    }
}
