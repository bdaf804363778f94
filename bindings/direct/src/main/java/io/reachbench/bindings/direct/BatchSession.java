package io.reachbench.bindings.direct;

import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.bindings.hosting.ClientSocket;
import io.reachbench.bindings.hosting.Host;
import io.reachbench.bindings.hosting.Storage;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.udp.BatchClient;
import io.reachbench.client.udp.ClientSettings;
import io.reachbench.net.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A {@link BatchClient} on a socket. */
public final class BatchSession implements Session {
    /** A window that left all at once would come back all at once, and client and server would take turns to idle. */
    private static final int FLUSHES_PER_WINDOW = 4;

    private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final ClientSocket socket;
    private final BatchClient client;
    private final int flushAt;
    private int unsent;

    /** Returns once every server has answered. */
    public BatchSession(Storage storage, Host host, List<Long> servers, int cpu, int window) {
        Settings settings = storage.settings();
        flushAt = Math.max(window / FLUSHES_PER_WINDOW, settings.get(BatchClient.BATCH) * servers.size());
        socket = new ClientSocket(host, cpu, servers.get(0));
        try {
            client = new BatchClient(
                    settings,
                    servers,
                    storage.dataset().fieldNames(),
                    new BatchClient.Sizing(
                            Math.max(1, socket.datagramBudget() / settings.get(DriverSettings.THREADS)),
                            storage.recordBytes()),
                    Host.environment(socket.endpoint()));
            socket.endpoint().serve(client);
            long deadline =
                    Clock.SYSTEM.nanos() + ClientSettings.stallLimit(settings).toNanos();
            while (client.obstacle() != null) {
                if (Clock.SYSTEM.nanos() > deadline) {
                    throw new RunFailedException("cannot connect: " + client.obstacle());
                }
                socket.poll(WAIT_NANOS);
            }
        } catch (RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    /** Enough for several full batches at every server, if the heap can hold that many. */
    public static int preferredWindow(Storage storage) {
        Settings settings = storage.settings();
        long batches = Math.max(16, 2L * storage.servers());
        long all = Math.min(batches * settings.get(BatchClient.BATCH), storage.maxOutstanding());
        return (int) Math.min(DriverSettings.MAX_WINDOW, Math.max(2, all / settings.get(DriverSettings.THREADS)));
    }

    @Override
    public void submit(Operation operation) {
        client.submit(operation);
        socket.wake();
        if (++unsent >= flushAt) {
            unsent = 0;
            socket.endpoint().tickAndFlush();
        }
    }

    @Override
    public void poll(long maxWaitNanos) {
        unsent = 0;
        socket.poll(maxWaitNanos);
    }

    @Override
    public Map<String, Long> counters() {
        return socket.endpoint().counters().read();
    }

    @Override
    public void close() {
        socket.close();
    }
}
