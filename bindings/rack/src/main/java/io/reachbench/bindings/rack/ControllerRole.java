package io.reachbench.bindings.rack;

import io.reachbench.controller.Controller;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.net.Node;
import io.reachbench.runtime.topology.NodeRole;
import io.reachbench.runtime.topology.RoleContext;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The cache controller. */
record ControllerRole(Rack rack, UnaryOperator<ControllerConfig> change) implements NodeRole {
    @Override
    public RoleKind kind() {
        return RoleKind.single(RoleKind.CONTROLLER, RoleKind.Cpu.ANY, RoleKind.CONTROLLER);
    }

    @Override
    public Function<RoleContext, List<Node>> prepare(RuntimeKind runtime) {
        ControllerConfig config = change.apply(rack.controllerConfig(runtime != RuntimeKind.THREADS));
        return context -> List.of(new Controller(
                rack.settings(),
                RackTopology.addresses(context.addresses()),
                config,
                context.ports().get(0)));
    }
}
