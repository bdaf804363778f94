package io.reachbench.harness.simulation;

import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.client.request.ClientNode;
import io.reachbench.net.Node;
import io.reachbench.net.sim.Simulation;
import io.reachbench.runtime.sim.SimulatedClient;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The one client of a {@link VirtualRack}. Polling it runs the simulation until something has reached the client. */
final class VirtualSession implements Session, Node {
    private final Simulation simulation;
    private final Simulation.Socket socket;
    private final ClientNode client;
    private final BooleanSupplier wasTicked = this::wasTicked;
    private boolean submitted;
    private boolean ticked;

    VirtualSession(SimulatedClient connected) {
        simulation = connected.simulation();
        socket = connected.socket();
        client = connected.node();
        socket.serve(this);
    }

    @Override
    public void submit(Operation operation) {
        client.submit(operation);
        submitted = true;
    }

    @Override
    public void poll(long maxWaitNanos) {
        if (submitted) {
            submitted = false;
            socket.tick();
        }
        ticked = false;
        simulation.runUntil(wasTicked, maxWaitNanos);
    }

    @Override
    public Map<String, Long> counters() {
        return socket.environment().counters().read();
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        client.receive(from, datagram, length);
    }

    @Override
    public long tick() {
        ticked = true;
        return client.tick();
    }

    /** The whole simulation is thrown away, so no write need be made safe. */
    @Override
    public void close() {}

    private boolean wasTicked() {
        return ticked;
    }
}
