package io.reachbench.bindings.rack;

import io.reachbench.api.Operation;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.client.request.ClientSize;
import io.reachbench.net.Address;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import io.reachbench.runtime.sim.SimulatedClient;
import io.reachbench.runtime.sim.VirtualRuntime;
import io.reachbench.server.ServerSettings;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * Opens a simulated switch and sends it a few requests, before a real one listens. A new JVM must load, link and
 * interpret all that code once, and clients that wait for a restarted switch should not wait for that too.
 */
final class SwitchWarmup {
    private static final int KEYS = 64;
    private static final int OPERATIONS = 512;
    private static final int WINDOW = 16;
    private static final long VIRTUAL_LIMIT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private SwitchWarmup() {}

    /** Returns the same program, with its first pipelines made. */
    static Program warm(Rack rack, Program program) {
        send(rack, connect(rack, program, new Simulation(0, NetworkFaults.fair(1000))), OPERATIONS);
        echo(UdpOptions.from(rack.settings()));
        // The switch boots with one pipeline and is opened with another. Megabytes of registers are best made now.
        Queue<Pipeline> ready = new ArrayDeque<>(
                List.of(program.instantiate(new SplittableRandom()), program.instantiate(new SplittableRandom())));
        return random -> ready.isEmpty() ? program.instantiate(random) : ready.remove();
    }

    /** The client of a simulated rack that is as small as it can be with this program. */
    static SimulatedClient connect(Rack rack, Program program, Simulation simulation) {
        int slots = Math.min(KEYS, rack.slots());
        Settings small = rack.settings()
                .with(ServerSettings.SERVERS.name(), "1")
                .with(ServerSettings.RATE.name(), "0")
                .with(ServerSettings.PARTITION.name(), "hash")
                .with(ClientSettings.TIMEOUT.name(), "10ms")
                .with(ClientSettings.RETRIES.name(), "20")
                .with(rack.binding().cacheSize.name(), Integer.toString(slots));
        Rack smallRack = new Rack(rack.binding(), small, rack.dataset());
        return new VirtualRuntime(RackTopology.of(smallRack, program, UnaryOperator.identity()), simulation)
                .connect(new ClientSize(1, 0, 0));
    }

    /** Reads and writes hot and cold keys in turn, and returns whether any request was answered. */
    static boolean send(Rack rack, SimulatedClient client, int requests) {
        List<byte[]> hottest = rack.dataset().hottestKeys(KEYS);
        List<Operation> ended = new ArrayList<>();
        for (int i = 0; i < requests; i++) {
            Operation operation = new Operation(ended::add)
                    .reset(
                            i % 3 == 0 ? Operation.Kind.READ : Operation.Kind.INSERT,
                            rack.dataset().table());
            int key = i / 2 % KEYS;
            operation
                    .key()
                    .set(
                            i % 2 == 0 && key < hottest.size()
                                    ? hottest.get(key)
                                    : ("k" + key).getBytes(StandardCharsets.UTF_8));
            operation.row().add(rack.dataset().fieldNames().get(0)).append((byte) i);
            client.submit(operation);
            int sent = i + 1;
            if (sent % WINDOW == 0 || sent == requests) {
                client.simulation().runUntil(() -> ended.size() == sent, VIRTUAL_LIMIT_NANOS);
            }
        }
        return ended.stream()
                .anyMatch(done -> Status.OK.equals(done.status()) || Status.NOT_FOUND.equals(done.status()));
    }

    /** The same for the socket code, with datagrams that a loopback socket sends to itself. */
    private static void echo(UdpOptions udp) {
        try (Loop loop = Loop.open(udp)) {
            Endpoint endpoint = loop.bind(Address.LOOPBACK);
            endpoint.serve(new Node() {
                @Override
                public void receive(long from, byte[] datagram, int length) {}

                @Override
                public long tick() {
                    return NEVER;
                }
            });
            byte[] datagram = new byte[Transport.MAX_DATAGRAM / 8];
            for (int burst = 1; burst <= WINDOW; burst++) {
                for (int i = 0; i < burst; i++) {
                    endpoint.send(endpoint.address(), datagram, 0, datagram.length);
                }
                loop.poll(0);
            }
        }
    }
}
