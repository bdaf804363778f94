package io.reachbench.bindings.rack;

import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.topology.NodeRole;
import io.reachbench.runtime.topology.RoleContext;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.softswitch.LaneGuard;
import io.reachbench.softswitch.ManagementPort;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The software switch. {@code compiled} replaces the rack's own program. */
record SwitchRole(Rack rack, Optional<Program> compiled) implements NodeRole {
    @Override
    public RoleKind kind() {
        return RackTopology.SWITCH;
    }

    @Override
    public void check() {
        var unused =
                rack.settings().get(SwitchSettings.PROGRAM).isPresent() ? ProgramCheck.compile(rack) : rack.defines();
    }

    @Override
    public Map<String, String> facts() {
        return Map.of(RoleKind.SWITCH, "software");
    }

    @Override
    public Function<RoleContext, List<Node>> prepare(RuntimeKind runtime) {
        Program cold = compiled.orElseGet(() -> ProgramCheck.compile(rack));
        Program program = runtime == RuntimeKind.PROCESSES ? SwitchWarmup.warm(rack, cold) : cold;
        return context -> {
            RackAddresses addresses = RackTopology.addresses(context.addresses());
            Environment data = context.ports().get(0);
            LaneGuard guard = new LaneGuard(new DataPlane(program, addresses.dataPlane(), data), addresses, data);
            return List.of(
                    guard,
                    new ManagementPort(
                            guard, addresses.controller(), context.ports().get(1)));
        };
    }
}
