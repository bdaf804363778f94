package io.reachbench.bindings.rack;

import io.reachbench.api.Design;
import io.reachbench.controller.Controller;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.topology.AddressBook;
import io.reachbench.runtime.topology.CacheLimits;
import io.reachbench.runtime.topology.ClientRole;
import io.reachbench.runtime.topology.DeclaredRole;
import io.reachbench.runtime.topology.NodeRole;
import io.reachbench.runtime.topology.RoleContext;
import io.reachbench.runtime.topology.RoleKind;
import io.reachbench.runtime.topology.RuntimeKind;
import io.reachbench.runtime.topology.ServerRole;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.runtime.topology.UnusableCache;
import io.reachbench.server.rack.RackServer;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.softswitch.LaneGuard;
import io.reachbench.softswitch.ManagementPort;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Servers, a switch that runs a P4 program, a controller, and clients that send through the switch.
 *
 * @param theSwitch the software switch or BMv2
 * @param controller changes the controller's configuration, as a simulated schedule does
 */
record RackTopology(Rack rack, DeclaredRole theSwitch, UnaryOperator<ControllerConfig> controller) implements Topology {
    static final String MANAGEMENT = "management";
    static final RoleKind SWITCH = RoleKind.single(RoleKind.SWITCH, RoleKind.Cpu.SWITCH, RoleKind.SWITCH, MANAGEMENT);

    static RackTopology of(Rack rack) {
        return new RackTopology(
                rack,
                switch (rack.settings().get(SwitchSettings.TARGET)) {
                    case SOFTWARE -> new SwitchRole(rack, Optional.empty());
                    case BMV2 -> new Bmv2Role(rack);
                },
                UnaryOperator.identity());
    }

    /** The same with a program that is compiled already. */
    static RackTopology of(Rack rack, Program program, UnaryOperator<ControllerConfig> controller) {
        return new RackTopology(rack, new SwitchRole(rack, Optional.of(program)), controller);
    }

    static RackAddresses addresses(AddressBook book) {
        return new RackAddresses(
                book.get(RoleKind.SWITCH), book.get(MANAGEMENT), book.get(RoleKind.CONTROLLER), book.servers());
    }

    @Override
    public List<DeclaredRole> roles() {
        return List.of(
                new ServerRole(
                        storage(),
                        (book, range, engine, environment) ->
                                new RackServer(settings(), rack.design(), addresses(book), range, engine, environment)),
                theSwitch,
                new ControllerRole(rack, controller));
    }

    @Override
    public ClientRole client() {
        return new RackClientRole(rack);
    }

    @Override
    public ServerStorage storage() {
        return rack.storage();
    }

    @Override
    public boolean writesBack() {
        return true;
    }

    @Override
    public boolean servesKeysAnywhere() {
        return rack.design().values() == Design.Values.ON_SERVERS;
    }

    @Override
    public Optional<CacheLimits> cache() {
        return rack.cache();
    }

    @Override
    public List<Blob> preloadedKeys() {
        return rack.controllerConfig(true).preload();
    }

    @Override
    public Optional<UnusableCache> unusableCache() {
        return new SlotFit(rack).unusableCache();
    }

    /** The cache controller. */
    private record ControllerRole(Rack rack, UnaryOperator<ControllerConfig> change) implements NodeRole {
        @Override
        public RoleKind kind() {
            return RoleKind.single(RoleKind.CONTROLLER, RoleKind.Cpu.ANY, RoleKind.CONTROLLER);
        }

        @Override
        public Function<RoleContext, List<Node>> prepare(RuntimeKind runtime) {
            ControllerConfig config = change.apply(rack.controllerConfig(runtime != RuntimeKind.THREADS));
            return context -> List.of(new Controller(
                    rack.settings(),
                    addresses(context.addresses()),
                    config,
                    context.ports().get(0)));
        }
    }

    /** The software switch. {@code compiled} replaces the rack's own program. */
    private record SwitchRole(Rack rack, Optional<Program> compiled) implements NodeRole {
        @Override
        public RoleKind kind() {
            return SWITCH;
        }

        @Override
        public void check() {
            var unused = ProgramCheck.isNeeded(rack) ? ProgramCheck.compile(rack) : rack.defines();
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
                RackAddresses addresses = addresses(context.addresses());
                Environment data = context.ports().get(0);
                LaneGuard guard = new LaneGuard(
                        new DataPlane(program, rack.switchOptions(), addresses.dataPlane(), data), addresses, data);
                return List.of(
                        guard,
                        new ManagementPort(
                                guard, addresses.controller(), context.ports().get(1)));
            };
        }
    }
}
