package io.reachbench.bindings.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import io.reachbench.p4.compiler.CompiledProgram;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.runtime.sim.SimulatedClient;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Refuses a user's P4 program that cannot serve at all, which a run would take for a switch that is down. Whether it serves
 * correctly is for {@code verify} to say.
 */
final class ProgramCheck {
    private static final String HEADER = "kv_h";
    private static final int REQUESTS = 32;
    private static final long VIRTUAL_LIMIT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private ProgramCheck() {}

    /** The rack's program, or a {@link BadInputException}. The bundled programs are not tried. */
    static CompiledProgram compile(Rack rack) {
        CompiledProgram program = rack.compile();
        if (rack.settings().get(SwitchSettings.PROGRAM).isPresent()) {
            require(rack, program);
        }
        return program;
    }

    private static void require(Rack rack, CompiledProgram program) {
        Optional<String> fault = changedHeader(program).or(() -> trialFailure(rack, program));
        if (fault.isPresent()) {
            throw new BadInputException(rack.settings().describe(SwitchSettings.PROGRAM) + ": " + fault.get());
        }
    }

    /** Tries a program that BMv2 is to run. One that is outside our compiler's subset cannot be tried. */
    static void requireForBmv2(Rack rack) {
        if (rack.settings().get(SwitchSettings.PROGRAM).isEmpty()) {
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
        return positions(BundledPrograms.compileBundled("nocache.p4", Map.of())).entrySet().stream()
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
