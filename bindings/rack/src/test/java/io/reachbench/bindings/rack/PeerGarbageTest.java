package io.reachbench.bindings.rack;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Operation;
import io.reachbench.client.rack.RackClient;
import io.reachbench.net.Address;
import io.reachbench.net.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Roles drop what strangers send unread, so here the garbage bears the addresses of the peers that they trust. */
@Tag("slow")
class PeerGarbageTest {
    private static final int DATAGRAMS = 150_000;

    private final TappedRack rack = TappedRack.exercised();

    @ParameterizedTest(name = "{0}")
    @CsvSource({"data plane, 1", "management port, 2", "controller, 3", "server, 4", "client, 100"})
    void aNodeNeitherThrowsNorGrows(String role, int port) {
        long address = Address.LOOPBACK + port;
        Garbage garbage = new Garbage(
                rack.sent.stream().filter(sent -> sent.to() == address).toList());
        rack.muted = true;
        feed(rack.nodes.get(address), garbage, DATAGRAMS / 3);
        long before = Garbage.heapAfterCollection();
        feed(rack.nodes.get(address), garbage, DATAGRAMS);
        // The simulated disk is on the heap, and keeps the writes that are still well-formed.
        assertThat(Garbage.heapAfterCollection() - before)
                .as(role)
                .isLessThan(role.equals("server") ? 6 << 20 : 1 << 20);
    }

    private void feed(Node node, Garbage garbage, int count) {
        Deque<Operation> idle = new ArrayDeque<>();
        for (int i = 0; i < 4; i++) {
            idle.add(new Operation(idle::add));
        }
        for (int i = 0; i < count; i++) {
            node.receive(garbage.nextKind(), garbage.bytes, garbage.next());
            if (i % 16 == 0) {
                if (node instanceof RackClient client && !idle.isEmpty()) {
                    Operation.Kind kind = Operation.Kind.values()[i / 16 % Operation.Kind.values().length];
                    client.submit(TappedRack.operation(idle.remove(), kind, TestStore.key(i % 7), "value"));
                }
                node.tick();
                rack.simulation.runFor(TappedRack.SECOND / 100);
            }
        }
    }
}
