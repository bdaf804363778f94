package io.reachbench.harness.simulation;

import io.reachbench.api.Settings;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Counters;
import io.reachbench.net.Counters.Counter;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.Transport;
import io.reachbench.net.sim.Simulation;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.sim.ServerModel;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;

/**
 * A production server on a core of its own, from one start to its crash. Datagrams wait in a socket buffer and are
 * served in bursts, as by a real event loop. The server's code takes no virtual time, so it is run up to its next
 * output, and that is held back for as long as the requests before it would have taken.
 */
final class ModelledServer implements Node, Transport {
    /** What the kernel charges a socket buffer beside a datagram's own bytes. */
    static final int BUFFER_OVERHEAD_BYTES = 576;

    private final Simulation simulation;
    private final Simulation.Socket socket;
    private final ServerTap tap;
    private final ModelledDisk disk;
    private final IntToDoubleFunction requestTimes;
    private final int maxBurst;
    private final long bufferBytes;
    private final DatagramQueue inbox = new DatagramQueue();
    private final DatagramQueue outbox = new DatagramQueue();
    private final byte[] received = new byte[MAX_DATAGRAM];
    private final Runnable endStep = this::endStep;
    private final Counter datagramsIn;
    private final Counter bursts;
    private final Counter drops;
    private final Counter busyNanos;
    private final Node node;
    private final ServerWork work;

    private int leftInBurst;
    private double requestNanos;
    private boolean busy;
    private boolean tickWanted;
    private long deadline = NEVER;

    /** What the servers of a rack have alike. */
    record Machine(Simulation simulation, Settings settings, ServiceTimes times) {}

    ModelledServer(
            Machine machine, Simulation.Socket socket, ServerModel.Logic logic, ModelledEngine engine, ServerTap tap) {
        simulation = machine.simulation();
        this.socket = socket;
        this.tap = tap;
        RandomGenerator random = socket.environment().random();
        Counters counters = socket.environment().counters();
        requestTimes = machine.times().requestTimes(random);
        maxBurst = machine.times().maxBurst();
        bufferBytes = bufferBytes(machine.settings());
        datagramsIn = counters.declare(Metrics.DATAGRAMS_IN);
        bursts = counters.declare(Metrics.BATCHES_IN);
        drops = counters.declare(Metrics.SOCKET_DROPS);
        busyNanos = counters.declare(Metrics.PROCESS_NANOS);
        disk = new ModelledDisk(simulation, machine.settings(), machine.times().syncTimes(random), counters);
        long seed = random.nextLong();
        node = logic.create(new Environment(this, simulation, new SplittableRandom(seed), counters), engine.on(disk));
        work = new ServerWork(counters);
        tap.started(logic, seed);
    }

    /** Linux doubles what a socket asks for, to leave room for its overhead. */
    static long bufferBytes(Settings settings) {
        return 2 * settings.get(UdpOptions.RECEIVE_BUFFER);
    }

    @Override
    public void receive(long from, byte[] datagram, int length) {
        if (inbox.payloadBytes() + (long) inbox.size() * BUFFER_OVERHEAD_BYTES >= bufferBytes) {
            drops.increment();
        } else {
            tap.arrived(simulation.nanos(), from, datagram, length);
            inbox.add(from, datagram, 0, length);
        }
    }

    @Override
    public long tick() {
        tickWanted = true;
        serve();
        return busy ? NEVER : deadline;
    }

    @Override
    public void send(long to, byte[] data, int offset, int length) {
        outbox.add(to, data, offset, length);
    }

    @Override
    public void wake() {
        socket.wake();
    }

    private void serve() {
        while (!busy && (tickWanted || !inbox.isEmpty())) {
            if (leftInBurst == 0 && !inbox.isEmpty()) {
                beginBurst();
            }
            long before = work.total();
            for (; leftInBurst > 0 && outbox.isEmpty() && !disk.hasNewCommits(); leftInBurst--) {
                datagramsIn.increment();
                inbox.deliverTo(node, received);
            }
            if (leftInBurst == 0) {
                tickWanted = false;
                deadline = node.tick();
            }
            long nanos = Math.round((double) (work.total() - before) * requestNanos);
            if (nanos == 0) {
                release();
            } else {
                busy = true;
                busyNanos.add(nanos);
                simulation.after(nanos, endStep);
            }
        }
    }

    private void beginBurst() {
        leftInBurst = Math.min(inbox.size(), maxBurst);
        // A datagram may be a batch of requests or a fragment of one, and only the server can tell.
        double requestsPerDatagram = (double) (work.total() + 1) / (double) (datagramsIn.get() + 1);
        int requests = (int) Math.max(1, Math.round(leftInBurst * requestsPerDatagram));
        requestNanos = requestTimes.applyAsDouble(requests);
        bursts.increment();
        tap.burstBegan(requests);
    }

    private void endStep() {
        if (socket.isOpen()) {
            busy = false;
            release();
            serve();
            if (!busy && deadline != NEVER) {
                socket.wake();
            }
        }
    }

    private void release() {
        while (!outbox.isEmpty()) {
            outbox.sendTo(outbox.address(), socket);
        }
        disk.startNewCommits();
    }
}
