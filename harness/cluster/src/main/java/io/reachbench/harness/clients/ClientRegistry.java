package io.reachbench.harness.clients;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.SampleSink;
import io.reachbench.harness.experiment.LoadSource;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.net.Clock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The clients of one run, and what they have reported. One thread uses it. Closing it leaves none running. */
final class ClientRegistry implements AutoCloseable {
    /** Reports that wait for the coordinator. When it is full, the clients wait. */
    private static final int INBOX_SIZE = 1024;

    static final Duration CLOSE_LIMIT = Duration.ofSeconds(90);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int CLOCK_READINGS = 8;

    private final List<ClientState> clients = new ArrayList<>();
    private final BlockingQueue<ClientConnection.Received> inbox = new ArrayBlockingQueue<>(INBOX_SIZE);
    private final LoadSource.Watch watch;
    private final Duration maxLag;

    /** @param maxLag how long a client that is alive may lag behind the run */
    ClientRegistry(LoadSource.Watch watch, Duration maxLag) {
        this.watch = watch;
        this.maxLag = maxLag;
    }

    void launch(List<RemoteHost> hosts, List<String> command, Path logs) {
        Map<Integer, ClientState> launched = new ConcurrentSkipListMap<>();
        try {
            Consumer<Integer> login = i -> {
                Path log = logs.resolve("client-" + i + ".log");
                launched.put(
                        i,
                        new ClientState(i, hosts.get(i), new ClientConnection(i, hosts.get(i), command, log, inbox)));
            };
            Logins.forEach(IntStream.range(0, hosts.size()).boxed().toList(), login, watch.stopRequested());
        } finally {
            clients.addAll(launched.values());
        }
    }

    List<ClientState> clients() {
        return clients;
    }

    void sendToAll(CoordinatorMessage message) {
        clients.forEach(client -> client.connection.send(message));
    }

    boolean allReached(ClientState.Stage stage) {
        return clients.stream().allMatch(client -> client.hasReached(stage));
    }

    boolean anyLost() {
        return clients.stream().anyMatch(client -> client.failure != null);
    }

    /** Waits before the run. Nothing has been measured, so a client that is lost ends it all. */
    void require(BooleanSupplier condition) {
        while (true) {
            for (ClientState client : clients) {
                ClientMessage.Failed failure = client.failure;
                if (failure != null) {
                    String message = client + ": " + failure.cause();
                    throw failure.badInput() ? new BadInputException(message) : new RunFailedException(message);
                }
            }
            if (condition.getAsBoolean()) {
                return;
            } else if (watch.stopRequested().getAsBoolean()) {
                throw new RunFailedException("interrupted before the clients had started");
            }
            listen(POLL_NANOS);
        }
    }

    /** Waits after the run, for those that are left. A client that works needs at most {@code longest}. */
    void await(ClientState.Stage stage, Duration longest) {
        long due = Clock.SYSTEM.nanos() + longest.toNanos();
        while (!allReached(stage)) {
            listen(POLL_NANOS);
            expect(due, client -> client.hasReached(stage));
        }
    }

    /** Gives up on each client that is too far past the time at which it should have done something. */
    void expect(long dueNanos, Predicate<ClientState> done) {
        if (Clock.SYSTEM.nanos() - dueNanos > maxLag.toNanos() && inbox.isEmpty()) {
            clients.stream()
                    .filter(done.negate())
                    .forEach(client -> client.giveUp("it is alive, but its run is stuck"));
        }
    }

    /** Cristian's method: the answer that came soonest was read at about the middle of its round trip. */
    void readClocks() {
        for (ClientState client : clients) {
            for (int i = 0; i < CLOCK_READINGS; i++) {
                client.time = null;
                long asked = Clock.SYSTEM.nanos();
                client.connection.send(new CoordinatorMessage.TellTime());
                require(() -> client.time != null);
                long roundTrip = Clock.SYSTEM.nanos() - asked;
                if (roundTrip < client.roundTripNanos) {
                    client.roundTripNanos = roundTrip;
                    client.clockOffsetNanos =
                            Objects.requireNonNull(client.time).nanos() - asked - roundTrip / 2;
                }
            }
        }
    }

    /** Takes one report, if one comes in time. */
    void listen(long maxWaitNanos) {
        ClientConnection.Received received;
        try {
            received = inbox.poll(Math.min(POLL_NANOS, maxWaitNanos), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailedException("interrupted while waiting for the clients", e);
        }
        if (received != null) {
            take(clients.get(received.client()), received.message());
        }
        for (ClientState client : clients) {
            if (!client.hasReached(ClientState.Stage.DONE) && client.connection.isSilent()) {
                client.giveUp("it has stopped answering");
            }
        }
    }

    private void take(ClientState client, Object message) {
        if (message instanceof ClientMessage.Warning warning) {
            watch.warnings().accept(warning.sentence());
        } else if (message instanceof ClientMessage.Samples samples) {
            SampleSink sink = watch.collector().sink().orElseThrow();
            for (Iterator<Long> numbers = samples.numbers().iterator(); numbers.hasNext(); ) {
                sink.accept(LatencyKey.ALL.get(numbers.next().intValue()), numbers.next(), numbers.next());
            }
        } else {
            client.receive(message);
        }
    }

    @Override
    public void close() {
        clients.forEach(client -> client.connection.closeInput());
        long deadline = Clock.SYSTEM.nanos() + CLOSE_LIMIT.toNanos();
        while (!clients.stream().allMatch(client -> client.connection.hasEnded()) && Clock.SYSTEM.nanos() < deadline) {
            inbox.clear();
            LockSupport.parkNanos(POLL_NANOS / 10);
        }
        clients.forEach(client -> client.connection.kill());
    }
}
