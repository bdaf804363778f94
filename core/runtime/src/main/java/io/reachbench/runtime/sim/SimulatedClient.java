package io.reachbench.runtime.sim;

import io.reachbench.api.Operation;
import io.reachbench.client.request.ClientNode;
import io.reachbench.net.sim.Simulation;
import io.reachbench.protocol.SnapshotSink;
import java.util.concurrent.TimeUnit;

/** A client of a simulated system. Its operations end inside the simulation's events. */
public record SimulatedClient(Simulation simulation, Simulation.Socket socket, ClientNode node) {
    private static final long CLOSE_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Whether it has joined, and can send now. */
    public boolean isReady() {
        return node.notReadyReason() == null;
    }

    public void submit(Operation operation) {
        node.submit(operation);
        socket.wake();
    }

    /** Reads a point-in-time snapshot of the whole store. */
    public void readSnapshot(SnapshotSink sink) {
        node.readSnapshot(sink);
        socket.wake();
    }

    /** Abandons its outstanding operations, waits until its writes are safe, leaves, and runs {@code then}. */
    public void close(Runnable then) {
        node.beginClosing();
        socket.wake();
        leaveOnceSafe(then);
    }

    /** Dies at once. */
    public void crash() {
        socket.close();
    }

    private void leaveOnceSafe(Runnable then) {
        if (node.recordsAtRisk() > 0) {
            simulation.after(CLOSE_POLL_NANOS, () -> leaveOnceSafe(then));
            return;
        }
        node.leave();
        crash();
        then.run();
    }
}
