package io.reachbench.harness.jmh;

import io.reachbench.api.Bytes;
import io.reachbench.api.Settings;
import io.reachbench.bindings.rack.ProgramLibrary;
import io.reachbench.controller.Controller;
import io.reachbench.controller.ControllerConfig;
import io.reachbench.controller.InitialNumbers;
import io.reachbench.controller.policy.AdaptivePolicy;
import io.reachbench.net.Address;
import io.reachbench.net.Environment;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import io.reachbench.net.sim.Simulation.Socket;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.partition.PartitionLayout;
import io.reachbench.protocol.rack.Op;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.protocol.rack.RackAddresses;
import io.reachbench.protocol.rack.RackDesign;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.engine.simulated.SimulatedEngine;
import io.reachbench.server.rack.RackServer;
import io.reachbench.softswitch.DataPlane;
import io.reachbench.softswitch.ManagementPort;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One put through a compiled program, from datagram to datagram, without sockets. The real controller sets the switch
 * up, in a simulation, with 10,000 keys cached.
 */
@State(Scope.Thread)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class PipelineBenchmark extends TimedBenchmark {
    private static final int SLOTS = 10_000;
    private static final int WIDTH = 128;
    private static final long CLIENT = Address.LOOPBACK + 9;
    private static final RackAddresses CLUSTER = new RackAddresses(
            Address.LOOPBACK + 1, Address.LOOPBACK + 2, Address.LOOPBACK + 3, List.of(Address.LOOPBACK + 4));

    /** The program, and what becomes of the put. */
    @Param({"nocache-forwarded", "farreach-forwarded", "farreach-absorbed"})
    public String path;

    private final Packet put = new Packet();
    private final long[] cachedDigests = new long[2 * SLOTS];
    private DataPlane dataPlane;
    private boolean absorbed;
    private boolean measuring;
    private long puts;
    private long arrived;

    @Setup
    public void openTheSwitch() {
        absorbed = path.endsWith("absorbed");
        Simulation simulation = new Simulation(1, NetworkFaults.fair(1000));
        Socket data = simulation.bind(CLUSTER.dataPlane());
        long expected = absorbed ? CLIENT : CLUSTER.servers().get(0);
        Environment simulated = data.environment();
        Environment counting = new Environment(
                (to, bytes, offset, length) -> {
                    if (!measuring) {
                        data.send(to, bytes, offset, length);
                    } else if (to == expected) {
                        arrived++;
                    }
                },
                simulated.clock(),
                simulated.random(),
                simulated.counters());
        String program = path.substring(0, path.indexOf('-'));
        dataPlane = new DataPlane(
                ProgramLibrary.BUNDLED.compileNamed(program + ".p4", Map.of()),
                DataPlane.Options.DEFAULT,
                CLUSTER.dataPlane(),
                counting);
        data.serve(dataPlane);
        startOtherRoles(simulation, !program.equals("nocache"));
        measuring = true;
        put.start(Op.PUT, WIDTH)
                .epoch(1)
                .shape(RecordShape.BARE)
                .inline(new byte[WIDTH], 0, WIDTH)
                .key(key(0));
    }

    @Benchmark
    public void put() {
        long random = ++puts * 0x9E3779B97F4A7C15L;
        int slot = (int) (((random >>> 32) * SLOTS) >>> 32);
        long high = absorbed ? cachedDigests[2 * slot] : random;
        long low = absorbed ? cachedDigests[2 * slot + 1] : Long.rotateLeft(random, 29) * 0xD1B54A32D192ED03L;
        put.id(puts).lane((int) puts & 1023).digest(high, low).token(high);
        dataPlane.receive(CLIENT, put.array(), put.length());
    }

    /** Dropping packets would be fast too. */
    @TearDown
    public void checkThatEveryPutArrived() {
        if (arrived != puts) {
            throw new IllegalStateException(arrived + " of " + puts + " puts went where they should");
        }
    }

    private void startOtherRoles(Simulation simulation, boolean caches) {
        Socket management = simulation.bind(CLUSTER.management());
        management.serve(new ManagementPort(dataPlane, CLUSTER.controller(), management.environment()));
        Socket server = simulation.bind(CLUSTER.servers().get(0));
        server.serve(new RackServer(
                Settings.empty(),
                RackDesign.PLAIN,
                CLUSTER,
                PartitionLayout.hash(1).share(0),
                new SimulatedEngine(true),
                server.environment()));
        List<Blob> keys =
                IntStream.range(0, SLOTS).mapToObj(n -> Blob.of(key(n))).toList();
        for (int n = 0; n < SLOTS; n++) {
            cachedDigests[2 * n] =
                    KeyDigest.high(keys.get(n).array(), keys.get(n).length());
            cachedDigests[2 * n + 1] =
                    KeyDigest.low(keys.get(n).array(), keys.get(n).length());
        }
        Socket socket = simulation.bind(CLUSTER.controller());
        ControllerConfig plan = new ControllerConfig(
                RackDesign.PLAIN,
                new AdaptivePolicy(),
                caches ? SLOTS : 0,
                WIDTH,
                Packet.MAX_LANES,
                caches,
                keys,
                0,
                Duration.ZERO,
                false,
                InitialNumbers.ZERO);
        Controller controller = new Controller(Settings.empty(), CLUSTER, plan, socket.environment());
        socket.serve(controller);
        if (!simulation.runUntil(controller::isReady, TimeUnit.SECONDS.toNanos(5))) {
            throw new IllegalStateException(controller.notReadyReason());
        }
    }

    private static Bytes key(int n) {
        return Bytes.of("user" + (6_284_781_860_667_377_211L + n));
    }
}
