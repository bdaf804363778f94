package io.reachbench.bindings.rack;

import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.client.udp.RackClient;
import io.reachbench.controller.ControllerSettings;
import io.reachbench.net.SnapshotSink;
import io.reachbench.net.sim.Part;
import io.reachbench.net.sim.Scenario;
import io.reachbench.net.sim.Simulation;
import io.reachbench.net.wire.Op;
import io.reachbench.net.wire.Packet;
import io.reachbench.p4.runtime.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A tiny rack and its faults. The promises have one exception, that a client and the switch both die before the next
 * snapshot, so this keeps track of when one of them has and spares the other.
 */
final class RackScenario implements Scenario {
    /** Small enough that slots change hands and values outgrow them all the time. These size the compiled program. */
    private static final Settings TINY = Settings.empty()
            .with("cache.size", "2")
            .with("cache.valuebytes", "16")
            .with("cache.sample", "1")
            .with("cache.threshold", "2")
            .with("cache.halflife", "16")
            .with("switch.lanes", "64")
            .with("switch.probe", "50ms")
            .with("client.lease", "1s");

    /** Each schedule draws one value of each. */
    private static final Map<String, List<String>> VARIED = Map.of(
            "servers", List.of("1", "2", "3"),
            "partition", List.of("hash", "range"),
            "timeout", List.of("8ms", "25ms", "60ms"),
            "retries", List.of("2", "5", "12"),
            "snapshot.period", List.of("0", "40ms", "200ms", "1s"),
            "server.rate", List.of("0", "0", "0", "1000"),
            "switch.suspect", List.of("60ms", "500ms"),
            "server.batch", List.of("1", "256", "256"),
            "server.versioncheck", List.of("marks", "marks", "always"),
            "cache.preload", List.of("true", "true", "false"));

    private static final long CLOSE_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Rack rack;
    private final Simulation simulation;
    private final RandomGenerator random;
    private final SimulatedRack roles;
    private final String description;
    private final double crashShare;
    private final List<RackMember> members = new ArrayList<>();

    /** The switch lost its slots, and nothing has been written to it since the changes that it had then. */
    private long tableChangesAtSwitchDeath = -1;

    /** A client took records with it, and only the switch has them until this many snapshots have ended. */
    private long snapshotsOwed;

    private int clientsCutOff;

    private RackScenario(Rack rack, Program program, Simulation simulation, String description) {
        this.rack = rack;
        this.simulation = simulation;
        this.description = description;
        random = simulation.random();
        crashShare = simulation.pick(List.of(0.0, 0.05, 0.15, 0.4));
        roles = new SimulatedRack(rack, program, simulation);
    }

    static Function<Simulation, Scenario> prepare(RackBinding binding, Settings given, Dataset dataset) {
        Settings fixed = TINY.with(given);
        Program program = binding.rack(fixed, dataset).compile();
        return simulation -> {
            Settings settings = simulation.draw(VARIED).with(fixed);
            return new RackScenario(
                    binding.rack(settings, dataset),
                    program,
                    simulation,
                    settings.asMap().toString());
        };
    }

    @Override
    public String describe() {
        return description;
    }

    @Override
    public boolean takesSnapshots() {
        return true;
    }

    @Override
    public Client connect(int window) {
        RackMember member = new RackMember(roles.connect(new RackClient.Sizing(window, 4, 0)));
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
            case 0, 1 -> killSwitch(durationNanos);
            case 2 -> roles.controller.killFor(durationNanos, "the controller");
            case 3 -> roles.servers.get(server).killFor(durationNanos, "server " + server);
            case 4 ->
                roles.servers.get(server).killAtCommit(roles.engines.get(server), durationNanos, "server " + server);
            default -> random.nextInt(4) == 0 ? cutOffAClient() : Optional.empty();
        };
    }

    @Override
    public void restartEverything() {
        if (roles.controller.total("snapshots") < snapshotsOwed || clientsCutOff > 0) {
            // A dead client's records are only in the switch. A new controller has to get them out first.
            roles.controller.kill();
            roles.controller.start();
            long opened = roles.controller.total("epochsOpened");
            simulation.runUntil(() -> roles.controller.total("epochsOpened") > opened, TimeUnit.MINUTES.toNanos(1));
        }
        roles.all().forEach(Part::kill);
        roles.all().forEach(Part::start);
    }

    private Optional<String> killSwitch(long durationNanos) {
        if (clientsCutOff > 0 || roles.controller.total("snapshots") < snapshotsOwed) {
            return Optional.empty();
        }
        tableChangesAtSwitchDeath = roles.theSwitch.total("tableChanges");
        return roles.theSwitch.killFor(durationNanos, "the switch");
    }

    /** Its lease runs out while it goes on sending, so its lanes are shared with whoever gets them next. */
    private Optional<String> cutOffAClient() {
        if (members.isEmpty() || isRecoveringFromClients()) {
            return Optional.empty();
        }
        Simulation.Link link =
                new Simulation.Link(simulation.pick(members).connection.socket().address(), roles.cluster.controller());
        long lease = rack.settings().get(ControllerSettings.LEASE).toNanos();
        simulation.sever(link, true);
        clientsCutOff++;
        simulation.after(lease + lease / 2, () -> simulation.sever(link, false));
        simulation.after(3 * lease, () -> {
            clientsCutOff--;
            oweASnapshot();
        });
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

    private boolean isRecoveringFromClients() {
        return roles.theSwitch.total("tableChanges") == tableChangesAtSwitchDeath;
    }

    /** One snapshot may be under way already, so it takes two to be sure. */
    private void oweASnapshot() {
        snapshotsOwed = roles.controller.total("snapshots") + 2;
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
            return client.obstacle() == null;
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
        public boolean crash() {
            if (client.recordsAtRisk() > 0) {
                if (isRecoveringFromClients()) {
                    return false;
                }
                oweASnapshot();
            }
            end();
            return true;
        }

        private void leaveOnceSafe(Runnable then) {
            if (client.recordsAtRisk() > 0) {
                simulation.after(CLOSE_POLL_NANOS, () -> leaveOnceSafe(then));
                return;
            }
            client.leave();
            end();
            then.run();
        }

        private void end() {
            connection.socket().close();
            members.remove(this);
        }
    }
}
