package io.reachbench.bmv2.diff;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.bmv2.Bmv2Program;
import io.reachbench.bmv2.DifferentialChecker;
import io.reachbench.bmv2.Schema;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.rack.Packet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** One comparison's macros, length and seed, which together decide its packets. */
public record ProgramDiff(Map<String, String> defines, long packets, long seed) {
    /** Small enough that slots are reused, sketch columns collide and counts age within a few thousand packets. */
    private static final Map<String, String> SMALL = Map.of(
            "SLOTS", "32",
            "LANES", "256",
            "VALUE_BYTES", "128",
            "SAMPLE_BITS", "1",
            "AGE_BITS", "6",
            "SKETCH_COLUMNS", "64");

    /** @param frames how many both switches sent alike */
    public record Agreement(long frames, Map<ObservedEvent, Long> events) {}

    /** {@code defines} override the small default sizes. Both compilers must be given the result. */
    public ProgramDiff {
        Map<String, String> all = new TreeMap<>(SMALL);
        all.putAll(defines);
        defines = all;
        requireSize(all, "SLOTS", 1, 1 << 20);
        requireSize(all, "LANES", 1, Packet.MAX_LANES);
        requireSize(all, "VALUE_BYTES", 8, Packet.MAX_INLINE_BYTES);
    }

    /** @throws RunFailedException at the first difference, or once {@code interrupted} holds */
    public Agreement run(Program program, Bmv2Program sameProgram, BooleanSupplier interrupted) {
        Schema schema = sameProgram.schema();
        TrafficGenerator traffic = new TrafficGenerator(this, schema.hasTable("lookup"), schema.hasTable("reports"));
        try (DifferentialChecker switches = new DifferentialChecker(program, sameProgram, traffic::fence)) {
            Map<ObservedEvent, Long> events = traffic.run(switches, interrupted);
            switches.flush();
            return new Agreement(switches.framesCompared(), events);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("the program does not fit the controller: " + e.getMessage(), e);
        }
    }

    int size(String name) {
        return Integer.parseInt(defines.getOrDefault(name, ""));
    }

    private static void requireSize(Map<String, String> defines, String name, int step, int max) {
        String text = defines.getOrDefault(name, "");
        int size = text.matches("[1-9]\\d{0,8}") ? Integer.parseInt(text) : 0;
        if (size < step || size > max || size % step != 0) {
            throw new BadInputException(name + "=" + text + ": expected "
                    + (step == 1 ? "a whole number" : "a multiple of " + step) + " from " + step + " to " + max);
        }
    }
}
