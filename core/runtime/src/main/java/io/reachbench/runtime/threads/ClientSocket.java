package io.reachbench.runtime.threads;

import io.reachbench.net.meter.Cpus;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.runtime.cluster.Addresses;
import java.util.List;

/** A client thread's socket. That thread is its event loop, so an operation crosses no thread here. */
public final class ClientSocket implements AutoCloseable {
    /** What the kernel charges a socket buffer for one full datagram. */
    public static final int BUFFER_BYTES_PER_DATAGRAM = 2304;

    private final Host host;
    private final Loop loop;
    private final Endpoint endpoint;
    private boolean woken;

    /** Pins the calling thread, if the host pins at all, and binds the address from which {@code peer} is reached. */
    public ClientSocket(Host host, int cpu, long peer) {
        this.host = host;
        host.claim(cpu);
        if (host.udp().pin()) {
            Cpus.pinThisThread(List.of(cpu));
        }
        loop = Loop.open(host.udp());
        try {
            endpoint = loop.bind(Addresses.facing(peer));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The receive buffer that a client of {@code peer} would get. */
    public static long receiveBufferBytes(UdpOptions udp, long peer) {
        try (Loop loop = Loop.open(udp)) {
            return loop.bind(Addresses.facing(peer)).receiveBufferBytes();
        }
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** How many datagrams a client may have on their way, with room to spare in the buffers. */
    public int datagramBudget() {
        return (int) (endpoint.receiveBufferBytes() / BUFFER_BYTES_PER_DATAGRAM / 2);
    }

    /** Has the node ticked at the next poll. */
    public void wake() {
        if (!woken) {
            woken = true;
            endpoint.wake();
        }
    }

    /** Throws if a role of this process has failed. */
    public void poll(long maxWaitNanos) {
        host.supervise();
        woken = false;
        loop.poll(maxWaitNanos);
    }

    @Override
    public void close() {
        loop.close();
        if (host.udp().pin()) {
            Cpus.pinThisThread(Cpus.allowed());
        }
    }
}
