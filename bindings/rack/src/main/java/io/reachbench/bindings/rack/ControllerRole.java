package io.reachbench.bindings.rack;

import io.reachbench.controller.Controller;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.net.Node;
import io.reachbench.runtime.topology.NodeRole;
import io.reachbench.runtime.topology.RoleContext;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RoleNodes;
import io.reachbench.runtime.topology.RuntimeKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The cache controller. */
record ControllerRole(Rack rack, UnaryOperator<ControllerConfig> change) implements NodeRole {
    @Override
    public RoleKind kind() {
        return RoleKind.single(RoleKind.CONTROLLER, RoleKind.Cpu.ANY, RoleKind.CONTROLLER);
    }

    @Override
    public Function<RoleContext, RoleNodes> prepare(RuntimeKind runtime) {
        ControllerConfig config = change.apply(rack.controllerConfig(runtime != RuntimeKind.THREADS));
        return context -> new Started(new Controller(
                rack.settings(),
                RackTopology.addresses(context.addresses()),
                config,
                context.ports().get(0)));
    }

    private record Started(Controller controller) implements RoleNodes {
        @Override
        public List<Node> nodes() {
            return List.of(controller);
        }

        @Override
        public boolean isReady() {
            return controller.isReady();
        }

        @Override
        public String waitsFor() {
            return controller.notReadyReason();
        }

        @Override
        public long progress() {
            return controller.progress();
        }

        @Override
        public boolean awaitsClientRecords() {
            return !controller.absentHolders().isEmpty();
        }

        @Override
        public void beginStopping() {
            controller.beginStopping();
        }

        @Override
        public boolean hasStopped() {
            return controller.hasStopped();
        }

        @Override
        public Optional<String> refusal() {
            return Optional.ofNullable(controller.refusal())
                    .map(cause -> "the acknowledged writes to at least " + controller.unwritten()
                            + " records have not reached the servers, because " + cause);
        }
    }
}
