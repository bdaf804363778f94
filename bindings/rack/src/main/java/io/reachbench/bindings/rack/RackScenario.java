package io.reachbench.bindings.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Role;
import io.reachbench.client.request.ClientSize;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.controller.InitialNumbers;
import io.reachbench.net.sim.Simulation;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.runtime.sim.Scenario;
import io.reachbench.runtime.sim.ScenarioFactory.Scale;
import io.reachbench.runtime.sim.SimulatedClient;
import io.reachbench.runtime.sim.SimulatedRole;
import io.reachbench.runtime.topology.RoleKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A small rack and its faults. Any roles and clients may die at any moment, alone or together. */
final class RackScenario extends Scenario {
    private final Rack rack;

    private final RackAddresses addresses;
    private final InitialNumbers origin;

    private final List<SimulatedClient> clients = new ArrayList<>();

    RackScenario(
            Rack rack,
            ControllerConfig config,
            Program program,
            Simulation simulation,
            Scale scale,
            boolean mustAnswer) {
        super(
                RackTopology.of(rack, program, unused -> config),
                simulation,
                scale,
                new Sizes(config.slots(), config.lanes(), config.inlineWidth(), mustAnswer));
        this.rack = rack;
        origin = config.initialNumbers();
        addresses = RackTopology.addresses(system.addresses());
    }

    @Override
    public String describe() {
        return rack.settings().asMap() + ", " + origin;
    }

    @Override
    public void delaySnapshots(boolean delay) {
        simulation.sever(new Simulation.Link(addresses.dataPlane(), addresses.controller()), delay);
    }

    @Override
    public SimulatedClient connect(int window) {
        SimulatedClient client = system.connect(new ClientSize(window, 4, 0));
        clients.add(client);
        return client;
    }

    @Override
    public Optional<String> injectFault(long durationNanos) {
        if (random.nextDouble() >= crashShare) {
            return reportAKeyAsHot();
        }
        SimulatedRole server = simulation.pick(system.roles(Role.SERVER));
        return switch (random.nextInt(6)) {
            case 0, 1 -> crash(RoleKind.SWITCH, durationNanos);
            case 2 -> crash(RoleKind.CONTROLLER, durationNanos);
            case 3 -> server.killFor(durationNanos);
            case 4 -> server.killAtCommit(durationNanos);
            default -> random.nextInt(4) == 0 ? cutOffAClient() : Optional.empty();
        };
    }

    @Override
    public Optional<String> killWithClients(long durationNanos) {
        Optional<String> theSwitch = crash(RoleKind.SWITCH, durationNanos);
        if (random.nextBoolean()) {
            return theSwitch;
        }
        system.roles().forEach(role -> role.killFor(durationNanos));
        return Optional.of("every role dies");
    }

    /** Its lease runs out while it goes on sending, so its requests race the loss of its lanes. */
    private Optional<String> cutOffAClient() {
        clients.removeIf(client -> !client.socket().isOpen());
        if (clients.isEmpty()) {
            return Optional.empty();
        }
        Simulation.Link link =
                new Simulation.Link(simulation.pick(clients).socket().address(), addresses.controller());
        long lease = rack.settings().get(ControllerSettings.LEASE).toNanos();
        simulation.sever(link, true);

        simulation.after(lease + lease / 2, () -> simulation.sever(link, false));

        return Optional.of("a client cannot reach the controller for longer than its lease");
    }

    /** Short histories make few keys hot, so this presses the controller to evict far more often than they would. */
    private Optional<String> reportAKeyAsHot() {
        byte[] key = simulation.pick(rack.dataset().sampleKeys());
        Packet report = rack.design()
                .newPacket()
                .start(Op.HOT, 0)
                .token(1 + random.nextInt(255))
                .key(new Bytes().set(key));
        simulation.transmit(
                addresses.dataPlane(), addresses.controller(), Arrays.copyOf(report.array(), report.length()));
        return Optional.empty();
    }
}
