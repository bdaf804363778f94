package io.reachbench.bindings.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.client.rack.RackClient;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.controller.InitialNumbers;
import io.reachbench.net.sim.Simulation;
import io.reachbench.p4.runtime.Program;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.runtime.sim.Scenario;
import io.reachbench.runtime.sim.SimulatedRole;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/** A small rack and its faults. Any roles and clients may die at any moment, alone or together. */
final class RackScenario implements Scenario {
    private static final long CLOSE_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Rack rack;
    private final Simulation simulation;
    private final RandomGenerator random;
    private final SimulatedRack roles;
    private final InitialNumbers origin;
    private final Sizes sizes;
    private final double crashShare;
    private final List<RackMember> members = new ArrayList<>();

    RackScenario(
            Rack rack,
            ControllerConfig plan,
            Program program,
            Simulation simulation,
            double crashShare,
            boolean patient) {
        this.rack = rack;
        this.simulation = simulation;
        this.crashShare = crashShare;
        origin = plan.origin();
        sizes = new Sizes(plan.slots(), plan.lanes(), plan.inlineWidth(), patient);
        random = simulation.random();
        roles = new SimulatedRack(rack, plan, program, simulation);
    }

    @Override
    public String describe() {
        return rack.settings().asMap() + ", " + origin;
    }

    @Override
    public Sizes sizes() {
        return sizes;
    }

    @Override
    public void delaySnapshots(boolean delay) {
        simulation.sever(new Simulation.Link(roles.cluster.dataPlane(), roles.cluster.controller()), delay);
    }

    @Override
    public Optional<String> crash(Victim victim, long durationNanos) {
        return switch (victim) {
            case SWITCH -> roles.theSwitch.killFor(durationNanos, "the switch");
            case CONTROLLER -> roles.controller.killFor(durationNanos, "the controller");
        };
    }

    @Override
    public boolean takesSnapshots() {
        return true;
    }

    @Override
    public Client connect(int window) {
        RackMember member = new RackMember(roles.connect(window, 4));
        members.add(member);
        return member;
    }

    @Override
    public Optional<String> injectFault(long durationNanos) {
        if (random.nextDouble() >= crashShare) {
            return reportAKeyAsHot();
        }
        int server = random.nextInt(roles.servers.size());
        return switch (random.nextInt(6)) {
            case 0, 1 -> roles.theSwitch.killFor(durationNanos, "the switch");
            case 2 -> roles.controller.killFor(durationNanos, "the controller");
            case 3 -> roles.servers.get(server).killFor(durationNanos, "server " + server);
            case 4 ->
                roles.servers.get(server).killAtCommit(roles.engines.get(server), durationNanos, "server " + server);
            default -> random.nextInt(4) == 0 ? cutOffAClient() : Optional.empty();
        };
    }

    @Override
    public Optional<String> killWithClients(long durationNanos) {
        Optional<String> theSwitch = roles.theSwitch.killFor(durationNanos, "the switch");
        if (random.nextBoolean()) {
            return theSwitch;
        }
        roles.all().forEach(role -> role.killFor(durationNanos, ""));
        return Optional.of("every role dies");
    }

    @Override
    public void restartEverything() {
        roles.all().forEach(SimulatedRole::kill);
        roles.all().forEach(SimulatedRole::start);
    }

    /** Its lease runs out while it goes on sending, so its requests race the loss of its lanes. */
    private Optional<String> cutOffAClient() {
        if (members.isEmpty()) {
            return Optional.empty();
        }
        Simulation.Link link =
                new Simulation.Link(simulation.pick(members).connection.socket().address(), roles.cluster.controller());
        long lease = rack.settings().get(ControllerSettings.LEASE).toNanos();
        simulation.sever(link, true);

        simulation.after(lease + lease / 2, () -> simulation.sever(link, false));

        return Optional.of("a client cannot reach the controller for longer than its lease");
    }

    /** Short histories make few keys hot, so this presses the controller to evict far more often than they would. */
    private Optional<String> reportAKeyAsHot() {
        byte[] key = simulation.pick(rack.dataset().sampleKeys());
        Packet report =
                new Packet().start(Op.HOT, 0).token(1 + random.nextInt(255)).key(new Bytes().set(key));
        simulation.transmit(
                roles.cluster.dataPlane(), roles.cluster.controller(), Arrays.copyOf(report.array(), report.length()));
        return Optional.empty();
    }

    private final class RackMember implements Client {
        private final SimulatedRack.Connection connection;
        private final RackClient client;

        RackMember(SimulatedRack.Connection connection) {
            this.connection = connection;
            client = connection.client();
        }

        @Override
        public boolean isReady() {
            return client.notReadyReason() == null;
        }

        @Override
        public void submit(Operation operation) {
            client.submit(operation);
            connection.socket().wake();
        }

        @Override
        public void readSnapshot(SnapshotSink sink) {
            client.readSnapshot(sink);
            connection.socket().wake();
        }

        @Override
        public void close(Runnable then) {
            client.beginClosing();
            connection.socket().wake();
            leaveOnceSafe(then);
        }

        @Override
        public void crash() {
            connection.socket().close();
            members.remove(this);
        }

        private void leaveOnceSafe(Runnable then) {
            if (client.recordsAtRisk() > 0) {
                simulation.after(CLOSE_POLL_NANOS, () -> leaveOnceSafe(then));
                return;
            }
            client.leave();
            crash();
            then.run();
        }
    }
}
