package io.reachbench.runtime.threads;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Operation;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Session;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.batch.BatchClient;
import io.reachbench.client.batch.Routes;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.request.ClientSettings;
import io.reachbench.net.Clock;
import io.reachbench.net.udp.UdpOptions;
import io.reachbench.server.batch.Sessions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A {@link BatchClient} on a socket. */
public final class BatchSession implements Session {
    /** The properties of such a client. */
    public static final List<Setting<?>> SETTINGS = Stream.of(
                    List.<Setting<?>>of(BatchClient.BATCH), ClientSettings.ALL, UdpOptions.SETTINGS)
            .flatMap(List::stream)
            .toList();

    /** A window that left all at once would come back all at once, and client and server would take turns to idle. */
    private static final int FLUSHES_PER_WINDOW = 4;

    private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final ClientSocket socket;
    private final BatchClient client;
    private final int flushAt;
    private int unsent;

    /** Returns once every partition has answered. */
    BatchSession(ServerStorage storage, Host host, Routes routes, int cpu, int window) {
        Settings settings = storage.settings();
        flushAt = Math.max(window / FLUSHES_PER_WINDOW, settings.get(BatchClient.BATCH) * routes.partitions());
        socket = new ClientSocket(host, cpu, routes.addresses().get(0));
        try {
            client = new BatchClient(
                    settings,
                    routes,
                    storage.dataset().fieldNames(),
                    new BatchClient.Sizing(
                            Math.max(1, socket.datagramBudget() / settings.get(DriverSettings.THREADS)),
                            storage.recordBytes()),
                    Host.environment(socket.endpoint()));
            socket.endpoint().serve(client);
            long deadline =
                    Clock.SYSTEM.nanos() + ClientSettings.stallLimit(settings).toNanos();
            while (client.notReadyReason() != null) {
                if (Clock.SYSTEM.nanos() > deadline) {
                    throw new RunFailedException("cannot connect: " + client.notReadyReason());
                }
                socket.poll(WAIT_NANOS);
            }
        } catch (RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    /** Refuses more threads than seats, which would keep taking each other's. */
    public static void check(Settings settings) {
        if (settings.get(DriverSettings.THREADS) > Sessions.SEATS) {
            throw new BadInputException(settings.describe(DriverSettings.THREADS) + ": a server keeps " + Sessions.SEATS
                    + " sessions, one for each thread. Raise window instead");
        }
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
