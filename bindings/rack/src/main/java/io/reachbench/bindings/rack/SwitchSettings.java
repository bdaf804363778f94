package io.reachbench.bindings.rack;

import io.reachbench.api.Setting;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.text.BitRates;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The properties that choose and size the P4 program. */
final class SwitchSettings {
    private static final int MAX_REGISTERS = 16;

    /** One declaration for each default, so that the designs that share a default are listed together. */
    private static final Map<Integer, Setting<Integer>> CACHE_SIZES = new ConcurrentHashMap<>();

    /** What the cache holds at the start. */
    enum Preload {
        HOTTEST,
        NOTHING,
        COLD;

        private static Preload parse(String text) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "on", "yes" -> HOTTEST;
                case "false", "off", "no" -> NOTHING;
                case "cold" -> COLD;
                default -> throw new IllegalArgumentException();
            };
        }
    }

    /** What runs the program. */
    enum Target {
        SOFTWARE,
        BMV2
    }

    static final Setting<Target> TARGET = Setting.choice(
            "switch.target",
            Target.SOFTWARE,
            "bmv2 compiles the program with p4c and runs it on BMv2, in a network namespace. See docs/guides/bmv2.md.");
    static final Setting<Optional<Path>> PROGRAM = Setting.path(
                    "switch.program",
                    "",
                    "A P4 file to run in place of the binding's own. It may include the bundled files.")
            .optional();
    static final Setting<Integer> LANES = Setting.integer(
            "switch.lanes",
            Packet.MAX_LANES,
            1,
            Packet.MAX_LANES,
            "Requests that all clients together can have outstanding.");
    static final Setting<Integer> VALUE_BYTES = Setting.integer(
            "cache.valuebytes",
            128,
            8,
            Packet.MAX_INLINE_BYTES,
            "Width of a slot's value, a multiple of 8. Longer records stay on the servers.");

    static final String UNLIMITED = "unlimited";
    static final Setting<Double> RECIRCULATION = Setting.of(
            "switch.recirculation",
            BitRates.ACCEPTS + ", or " + UNLIMITED,
            "100Gbps",
            "The rate of the port through which a program can recirculate frames.",
            text -> text.equalsIgnoreCase(UNLIMITED) ? Double.POSITIVE_INFINITY : BitRates.parse(text));
    static final Setting<List<String>> REGISTERS = Setting.of(
            "switch.registers",
            "up to " + MAX_REGISTERS + " names with commas between them, such as stamps,versions[3]",
            "",
            "Registers of the P4 program whose values go into the results, beside its counters.",
            SwitchSettings::names);

    static final Setting<Preload> PRELOAD = Setting.of(
            "cache.preload",
            "true, false or cold",
            "true",
            "Start with the workload's hottest keys in the cache. cold fills it with keys that are never requested.",
            Preload::parse);
    static final Setting<Boolean> ADMISSION =
            Setting.flag("cache.admission", "true", "Detect hot keys in the switch and admit them while running.");
    static final Setting<Integer> SAMPLE = Setting.integer(
            "cache.sample", 4, 1, 1024, "Hot-key detection counts one request in this many, a power of two.");
    static final Setting<Integer> THRESHOLD = Setting.integer(
            "cache.threshold",
            4,
            1,
            192,
            "The fewest counted requests after which the switch reports a key that has no slot.");
    static final Setting<Optional<Integer>> HALF_LIFE = Setting.integer(
                    "cache.halflife",
                    0,
                    4,
                    1 << 24,
                    "Counted requests after which all counts halve, a power of two."
                            + " Unless set, about 25 for each slot.")
            .optional();

    static final List<Setting<?>> ALL = List.of(TARGET, PROGRAM, LANES, VALUE_BYTES, RECIRCULATION, REGISTERS);
    static final List<Setting<?>> CACHE =
            List.of(ControllerSettings.KEY_BYTES, PRELOAD, ADMISSION, SAMPLE, THRESHOLD, HALF_LIFE);

    private SwitchSettings() {}

    static Setting<Integer> cacheSize(int byDefault) {
        return CACHE_SIZES.computeIfAbsent(
                byDefault,
                slots -> Setting.integer("cache.size", slots, 0, 200_000, "Slots in the switch. Each holds one key."));
    }

    private static List<String> names(String text) {
        List<String> names = Stream.of(text.split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        if (names.size() > MAX_REGISTERS) {
            throw new IllegalArgumentException();
        }
        return names;
    }
}
