package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.runtime.sim.SimulatedClient;
import io.reachbench.softswitch.ProgramCounters;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/**
 * Refuses a user's P4 program, design or policy that cannot serve at all, which a run would take for a switch that is down. Whether it serves
 * correctly is for {@code verify} to say.
 */
final class ProgramCheck {
    private static final String HEADER = "kv_h";
    private static final String DESIGN_HEADER = "design_h";
    private static final int REQUESTS = 32;
    private static final long VIRTUAL_LIMIT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private ProgramCheck() {}

    /** Whether there is anything of the user's to check. */
    static boolean isNeeded(Rack rack) {
        return !usersParts(rack).isEmpty() || !rack.switchOptions().registers().isEmpty();
    }

    /** The rack's program, or a {@link BadInputException}. What is bundled is not tried. */
    static CompiledProgram compile(Rack rack) {
        CompiledProgram program = rack.compile();
        if (!rack.switchOptions().registers().isEmpty()) {
            try {
                var unused = new ProgramCounters(
                        program.instantiate(new SplittableRandom(0)),
                        rack.switchOptions().registers());
            } catch (IllegalArgumentException e) {
                throw new BadInputException(
                        rack.settings().describe(SwitchSettings.REGISTERS) + ": " + e.getMessage(), e);
            }
        }
        if (!usersParts(rack).isEmpty()) {
            require(rack, program);
        }
        return program;
    }

    /** For {@code verify}, which says more of an edited program than a trial can, but would not name a faulty plug-in. */
    static void requirePlugins(Rack rack) {
        if (!isBundled(rack.design().plugin()) || !isBundled(rack.policy())) {
            require(rack, rack.compile());
        }
    }

    /** As a message names them. */
    private static List<String> usersParts(Rack rack) {
        List<String> parts = new ArrayList<>();
        if (rack.settings().get(SwitchSettings.PROGRAM).isPresent()) {
            parts.add(rack.settings().describe(SwitchSettings.PROGRAM));
        }
        if (!isBundled(rack.design().plugin())) {
            parts.add(rack.design().calls().plugin());
        }
        if (!isBundled(rack.policy())) {
            parts.add("the policy " + rack.policy().name());
        }
        return parts;
    }

    private static boolean isBundled(Object plugin) {
        return plugin.getClass().getPackageName().startsWith("io.reachbench.");
    }

    private static void require(Rack rack, CompiledProgram program) {
        Optional<String> fault = changedHeader(program)
                .or(() -> designHeaderMismatch(rack, program))
                .or(() -> trialFailure(rack, program));
        if (fault.isPresent()) {
            List<String> parts = usersParts(rack);
            boolean named = parts.stream().anyMatch(fault.get()::startsWith);
            throw new BadInputException((named ? "" : String.join(" with ", parts) + ": ") + fault.get());
        }
    }

    private static Optional<String> designHeaderMismatch(Rack rack, CompiledProgram program) {
        int bits = program.fieldWidths(DESIGN_HEADER).values().stream().reduce(0, Integer::sum);
        int declared = rack.design().headerBytes();
        return bits == 8 * declared
                ? Optional.empty()
                : Optional.of("headerBytes() is " + declared + ", but the program's "
                        + (bits == 0
                                ? "headers have no " + DESIGN_HEADER
                                        + ". Declare it, and define DESIGN_HEADER, before the includes"
                                : DESIGN_HEADER + " has " + bits / 8 + " bytes"));
    }

    /** Tries a program that BMv2 is to run. One that is outside our compiler's subset cannot be tried. */
    static void requireForBmv2(Rack rack) {
        if (usersParts(rack).isEmpty()) {
            return;
        }
        CompiledProgram program;
        try {
            program = rack.compile();
        } catch (BadInputException forP4cToJudge) {
            return;
        }
        require(rack, program);
    }

    /** A field may be renamed or split, as long as the others stay where clients and servers have them. */
    private static Optional<String> changedHeader(CompiledProgram program) {
        Map<String, String> edited = positions(program);
        if (edited.isEmpty()) {
            return Optional.empty();
        }
        return positions(ProgramLibrary.BUNDLED.compileNamed("nocache.p4", Map.of())).entrySet().stream()
                .filter(wire ->
                        !edited.getOrDefault(wire.getKey(), wire.getValue()).equals(wire.getValue()))
                .findFirst()
                .map(wire -> "its " + HEADER + " has " + wire.getKey() + " at " + edited.get(wire.getKey())
                        + ", and clients and servers have it at " + wire.getValue()
                        + ". That header is the wire format, and cannot change");
    }

    private static Map<String, String> positions(CompiledProgram program) {
        Map<String, String> positions = new LinkedHashMap<>();
        int next = 0;
        for (Map.Entry<String, Integer> field : program.fieldWidths(HEADER).entrySet()) {
            positions.put(field.getKey(), "bits " + next + " to " + (next + field.getValue() - 1));
            next += field.getValue();
        }
        if (next > 0) {
            positions.put("its end", "bit " + next);
        }
        return positions;
    }

    private static Optional<String> trialFailure(Rack rack, CompiledProgram program) {
        Simulation simulation = new Simulation(0, NetworkFaults.fair(1000));
        try {
            SimulatedClient client = SwitchWarmup.connect(rack, program, simulation);
            // One answer is enough, since a program may mean to drop some kinds of request, or some keys.
            if (!SwitchWarmup.send(rack, client, REQUESTS)) {
                return Optional.of("in a trial, no read or write came back through this program. Does it drop them,"
                        + " or send them elsewhere? ycsb p4 test --trace shows what it does with a packet");
            }
            Taken snapshot = new Taken();
            client.readSnapshot(snapshot);
            return simulation.runUntil(() -> snapshot.taken, VIRTUAL_LIMIT_NANOS)
                    ? Optional.empty()
                    : Optional.of("in a trial, this program did not answer the controller's packets, which reset and"
                            + " read slots and cut snapshots");
        } catch (RunFailedException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static final class Taken implements SnapshotSink {
        boolean taken;

        @Override
        public void taken() {
            taken = true;
        }

        @Override
        public void failed(String cause) {}
    }
}
