package io.reachbench.harness.verify.live;

import io.reachbench.api.RunFailedException;
import io.reachbench.net.Address;
import io.reachbench.net.Transport;
import io.reachbench.process.DaemonThreads;
import io.reachbench.runtime.cluster.Site;
import java.io.Closeable;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;

/**
 * Forwards one replica's TCP and UDP traffic to another, so that their link can be cut without root. A cut is silent,
 * like a pulled cable: datagrams are lost, and connections stay open and deliver what they hold once the link is
 * restored.
 */
final class Relay implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int BACKLOG = 50;

    /** Two for each connection. One more is refused. */
    private static final int MAX_SOCKETS = 1024;

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private final Site from;
    private final Site to;
    private final DatagramSocket datagrams;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private boolean cut;

    private Relay(Site from, Site to, DatagramSocket datagrams, ServerSocket listener) {
        this.from = from;
        this.to = to;
        this.datagrams = datagrams;
        this.listener = listener;
    }

    static Relay open(long address, Site from, Site to) {
        InetSocketAddress local = Address.toSocketAddress(address);
        DatagramSocket datagrams = null;
        try {
            datagrams = new DatagramSocket(local);
            Relay relay =
                    new Relay(from, to, datagrams, new ServerSocket(local.getPort(), BACKLOG, local.getAddress()));
            relay.spawn(relay::forwardDatagrams);
            relay.spawn(relay::accept);
            return relay;
        } catch (IOException e) {
            IOUtils.closeQuietly(datagrams);
            throw new RunFailedException("cannot listen on " + Address.text(address) + ": " + e.getMessage(), e);
        }
    }

    boolean touches(Site replica) {
        return from.equals(replica) || to.equals(replica);
    }

    synchronized void setCut(boolean isCut) {
        cut = isCut;
        notifyAll();
    }

    @Override
    public void close() {
        datagrams.close();
        discard(listener);
        sockets.forEach(this::discard);
        setCut(false);
    }

    private synchronized boolean isCut() {
        return cut;
    }

    private synchronized void awaitRestored() throws InterruptedException {
        while (cut) {
            wait();
        }
    }

    private void forwardDatagrams() throws IOException {
        InetSocketAddress near = Address.toSocketAddress(from.address());
        InetSocketAddress far = Address.toSocketAddress(to.address());
        byte[] buffer = new byte[Transport.MAX_DATAGRAM];
        while (true) {
            DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
            datagrams.receive(packet);
            boolean outward = near.equals(packet.getSocketAddress());
            if (!isCut() && (outward || far.equals(packet.getSocketAddress()))) {
                packet.setSocketAddress(outward ? far : near);
                datagrams.send(packet);
            }
        }
    }

    private void accept() throws IOException {
        while (true) {
            Socket near = listener.accept();
            if (sockets.size() >= MAX_SOCKETS) {
                discard(near);
            } else {
                Socket far = new Socket();
                sockets.add(near);
                sockets.add(far);
                spawn(() -> connect(near, far));
            }
        }
    }

    private void connect(Socket near, Socket far) throws IOException, InterruptedException {
        try {
            awaitRestored();
            far.connect(Address.toSocketAddress(to.address()));
            spawn(() -> copy(far, near));
            copy(near, far);
        } finally {
            discard(near);
            discard(far);
        }
    }

    private void copy(Socket source, Socket target) throws IOException, InterruptedException {
        try {
            target.setTcpNoDelay(true);
            byte[] chunk = new byte[CHUNK_BYTES];
            for (int length; (length = source.getInputStream().read(chunk)) >= 0; ) {
                awaitRestored();
                target.getOutputStream().write(chunk, 0, length);
            }
        } finally {
            awaitRestored();
            discard(source);
            discard(target);
        }
    }

    private void discard(Closeable socket) {
        sockets.remove(socket);
        IOUtils.closeQuietly(socket);
    }

    private void spawn(Work work) {
        DaemonThreads.start("relay-" + from.index() + "-" + to.index(), () -> {
            try {
                work.run();
            } catch (IOException | InterruptedException ended) {
                // A replica has died or hung up, or the relay is closed.
            }
        });
    }
}
