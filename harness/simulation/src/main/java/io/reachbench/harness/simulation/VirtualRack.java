package io.reachbench.harness.simulation;

import io.reachbench.api.Deployment;
import io.reachbench.api.EngineProvider;
import io.reachbench.api.Role;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.driver.VirtualDriver;
import io.reachbench.client.measure.IntervalReading;
import io.reachbench.client.measure.Measurement;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.client.workload.Workload;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Clock;
import io.reachbench.net.Transport;
import io.reachbench.net.sim.Simulation;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.protocol.rack.Fragments;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.runtime.sim.SimulatedClient;
import io.reachbench.runtime.sim.SimulatedRole;
import io.reachbench.runtime.sim.VirtualRuntime;
import io.reachbench.runtime.threads.CountedRole;
import io.reachbench.runtime.topology.ClientRole;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import io.reachbench.server.engine.Engines;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A binding's roles and one client in virtual time, ready to serve. It makes one run. */
public final class VirtualRack implements Deployment {
    private static final Duration START_LIMIT = Duration.ofMinutes(10);

    /** An allowance for a request's key, and for a value that is shorter than a slot. */
    private static final int KEY_AND_PADDING_BYTES = 256;

    private final Settings settings;
    private final Topology topology;
    private final Simulation simulation;
    private final EngineProvider.Factory memory;
    private final VirtualRuntime system;
    private final List<Role> roles = new ArrayList<>();
    private final FaultTimetable faults;
    private final BooleanSupplier stop;
    private int clients = 1;

    /** Throws {@link CancellationException} if {@code stop} holds while it loads. */
    public VirtualRack(RackModel model, ServiceTimes times, IntFunction<ServerTap> taps, BooleanSupplier stop) {
        this(model, times, taps, model.settings().get(SimulationSettings.BANDWIDTH), stop);
    }

    /** As the other, with links of this many bits a second in place of {@code sim.bandwidth}. */
    public VirtualRack(
            RackModel model, ServiceTimes times, IntFunction<ServerTap> taps, double bandwidth, BooleanSupplier stop) {
        this.stop = stop;
        settings = model.settings();
        topology = model.topology();
        simulation = new Simulation(model.seed(), (from, to, length, now, random) -> 0);
        boolean stores = Engines.named(settings).storesData();
        Settings inMemory = settings.with(ServerSettings.ENGINE.name(), stores ? "memory" : "null")
                .without(ServerSettings.WAL);
        memory = Engines.named(inMemory).configure(inMemory, topology.storage().servers());
        List<ModelledEngine> engines = openEngines(model, memory, stop);
        ModelledServer.Machine machine = new ModelledServer.Machine(simulation, settings, times);
        system = new VirtualRuntime(
                topology,
                simulation,
                Optional.of((server, socket, logic) ->
                        new ModelledServer(machine, socket, logic, engines.get(server), taps.apply(server))));
        RackLinks links = new RackLinks(system.addresses(), settings.get(SimulationSettings.LINK), bandwidth);
        simulation.setNetwork(links);
        for (SimulatedRole role : system.roles()) {
            roles.add(
                    role.kind().equals(Role.SERVER)
                            ? new CountedRole(
                                    Role.SERVER,
                                    role.index(),
                                    List.of(
                                            role::counters,
                                            links.countersOf(system.addresses().server(role.index()))::read))
                            : role);
        }
        faults = new FaultTimetable(settings.get(SimulationSettings.FAULTS), simulation, system);
        for (SimulatedRole role : system.roles()) {
            await(role::isReady, () -> role + " did not start: " + role.notReadyReason());
        }
    }

    private static List<ModelledEngine> openEngines(
            RackModel model, EngineProvider.Factory memory, BooleanSupplier stop) {
        LoadedRecords records = new LoadedRecords(model);
        ModelledEngine.LoadedRecord byKey = model.loaded() ? records.byKey().orElse(null) : null;

        RecordOutlines outlines =
                model.needsValues() || !Engines.named(model.settings()).storesData() ? null : new RecordOutlines();
        List<ModelledEngine> engines = Stream.generate(
                        () -> new ModelledEngine(memory.open(Path.of("")), outlines, byKey))
                .limit(model.settings().get(ServerSettings.SERVERS))
                .toList();
        if (model.loaded() && byKey == null) {
            records.forEach(
                    server -> true, (server, key, value) -> engines.get(server).put(key, value), stop);
        }
        return engines;
    }

    /** How many requests of this topology a server's socket buffer holds. */
    public static long bufferedRequests(Topology topology) {
        long bytes = (long) Packet.HEADER_BYTES
                + KEY_AND_PADDING_BYTES
                + topology.storage().recordBytes();
        long datagrams = 1 + bytes / Transport.MAX_DATAGRAM;
        return Math.max(
                1,
                ModelledServer.bufferBytes(topology.settings())
                        / (bytes + datagrams * ModelledServer.BUFFER_OVERHEAD_BYTES));
    }

    /**
     * How many clients it takes to keep such a run's requests in flight, since each sends only the datagrams that its
     * buffer holds. The run's links show their size, which a trace does not declare, and which may be twice the mean at times.
     */
    public static long clientsFor(Topology topology, int window, Measurement run) {
        double linkNanos = run.growth().servers().stream()
                .mapToDouble(
                        server -> (double) (server.get(Metrics.LINK_IN_NANOS) + server.get(Metrics.LINK_OUT_NANOS)))
                .sum();
        double meanBytes = linkNanos
                * topology.settings().get(SimulationSettings.BANDWIDTH)
                / 8e9
                / (double) Math.max(1, run.operations());
        long datagrams = 2L * window * Fragments.extraDatagrams((int) meanBytes);
        return 1 + datagrams / datagramsOfOneClient(topology.settings());
    }

    private static long datagramsOfOneClient(Settings settings) {
        return Math.max(1, settings.get(UdpOptions.RECEIVE_BUFFER) / ClientRole.BUFFER_BYTES_PER_DATAGRAM / 2);
    }

    /** Gives its one client the socket buffers of so many, and returns this rack. */
    public VirtualRack withClients(int count) {
        clients = count;
        return this;
    }

    /** A request's way to its server and back, without any wait. */
    public static long roundTripNanos(Settings settings) {
        return 4 * settings.get(SimulationSettings.LINK).toNanos() + 2 * RackLinks.SWITCH_NANOS;
    }

    public Clock clock() {
        return simulation;
    }

    @Override
    public Session connect(int thread, int window) {
        int datagrams = (int) (clients * datagramsOfOneClient(settings));
        SimulatedClient client = system.connect(topology.client().size(window, datagrams));
        await(client::isReady, () -> "cannot connect: " + client.node().notReadyReason());
        return new VirtualSession(client);
    }

    @Override
    public List<Role> roles() {
        return roles;
    }

    /** Drives the workload through the plan and the faults. The arguments are {@link VirtualDriver}'s. */
    public Measurement run(
            Workload workload,
            RunPlan plan,
            TallyCollector collector,
            Consumer<Progress> watcher,
            Consumer<IntervalReading> readings) {
        Session session = connect(0, plan.window());
        faults.start(plan.extent().warmup());
        Measurement run =
                new VirtualDriver(simulation, plan, collector, stop, watcher, readings).run(session, roles, workload);
        Optional<String> shortfall = faults.shortfall(run.periodNanos()).filter(why -> !run.interrupted());
        return new Measurement(
                run.periodNanos(),
                run.tally(),
                run.growth(),
                run.warmupFailures(),
                run.interrupted(),
                Stream.concat(run.errors().stream(), shortfall.stream()).toList());
    }

    /** What was assumed, with the faults so far. {@code replay} is what was measured, if anything. */
    public SimulationRecord record(SimulationRecord.@Nullable Replay replay) {
        return new SimulationRecord(
                micros(settings.get(SimulationSettings.LINK)),
                (double) RackLinks.SWITCH_NANOS / 1e3,
                settings.get(SimulationSettings.BANDWIDTH),
                settings.get(SimulationSettings.COST).map(VirtualRack::micros).orElse(null),
                settings.get(SimulationSettings.PACKET).map(VirtualRack::micros).orElse(null),
                ModelledDisk.syncers(settings),
                replay,
                faults.records());
    }

    @Override
    public void close() {
        memory.close();
    }

    private void await(BooleanSupplier condition, Supplier<String> failure) {
        if (!simulation.runUntil(condition, START_LIMIT.toNanos())) {
            throw new RunFailedException(failure.get());
        }
    }

    private static double micros(Duration time) {
        return (double) time.toNanos() / 1e3;
    }
}
