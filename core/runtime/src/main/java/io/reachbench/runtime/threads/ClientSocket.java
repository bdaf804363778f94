package io.reachbench.runtime.threads;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import io.reachbench.net.meter.Cpus;
import io.reachbench.net.udp.Endpoint;
import io.reachbench.net.udp.Loop;
import io.reachbench.runtime.topology.ClientRole;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.List;

/** A client thread's socket. That thread is its event loop, so an operation crosses no thread here. */
public final class ClientSocket implements AutoCloseable {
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
            endpoint = loop.bind(facing(peer));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A free port at the address of this machine from which packets to {@code peer} leave. Nothing is sent. */
    public static long facing(long peer) {
        try (DatagramSocket probe = new DatagramSocket(null)) {
            probe.connect(Address.toSocketAddress(peer));
            return Address.of(new InetSocketAddress(probe.getLocalAddress(), 0));
        } catch (IOException | UncheckedIOException e) {
            throw new RunFailedException("no route to " + Address.text(peer) + ": " + e.getMessage(), e);
        }
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** How many datagrams a client may have on their way, with room to spare in the buffers. */
    public int datagramBudget() {
        return (int) (endpoint.receiveBufferBytes() / ClientRole.BUFFER_BYTES_PER_DATAGRAM / 2);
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
