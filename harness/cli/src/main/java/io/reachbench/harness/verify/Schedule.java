package io.reachbench.harness.verify;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import io.reachbench.net.sim.Scenario;
import io.reachbench.net.sim.Simulation;
import io.reachbench.net.sim.Weather;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * One simulated run, decided by its seed. Clients work through a storm of faults. Then the faults stop, and every key
 * must be readable and writable again. Then the clients leave, every role restarts, and every key is read back.
 */
final class Schedule {
    private static final long FAIR_DELAY_NANOS = MILLISECONDS.toNanos(1);
    private static final long POLL_NANOS = MILLISECONDS.toNanos(5);
    private static final long LONGEST_FAULT_NANOS = MILLISECONDS.toNanos(200);
    private static final long STORM_NANOS = SECONDS.toNanos(10);
    private static final long PROGRESS_NANOS = SECONDS.toNanos(20);

    private static final class NoProgress extends Exception {
        NoProgress(String what) {
            super("No progress after the faults stopped: " + what + ".");
        }
    }

    /** A client and the operations that it has under way. */
    private final class Worker {
        final String name = "client " + ++clientsStarted;
        final Scenario.Client client;
        int busy;
        boolean gone;

        Worker(int window) {
            client = scenario.connect(window);
        }

        void perform(Consumer<Operation> fill, Consumer<Status> then) {
            List<History.Call> call = new ArrayList<>(1);
            Operation operation = new Operation(ended -> {
                busy--;
                call.get(0).end(ended);
                coverage.operations++;
                coverage.cacheHits += ended.cacheHit() ? 1 : 0;
                coverage.unknownWrites += ended.status() == Status.UNKNOWN ? 1 : 0;
                simulation.after(0, () -> then.accept(ended.status()));
            });
            fill.accept(operation);
            call.add(history.begin(name, operation));
            busy++;
            client.submit(operation);
        }

        void leave() {
            gone = true;
            leaving++;
            client.close(() -> leaving--);
        }
    }

    final Coverage coverage = new Coverage();

    private final Simulation simulation;
    private final RandomGenerator random;
    private final Scenario scenario;
    private final History history;
    private final RandomOperations operations;
    private final List<Worker> workers = new ArrayList<>();
    private final Weather storm;
    private final long thinkNanos;
    private int operationsLeft;
    private int clientsStarted;
    private int leaving;
    private int snapshotsOpen;

    Schedule(long seed, Function<Simulation, Scenario> system) {
        simulation = new Simulation(seed, Weather.fair(FAIR_DELAY_NANOS));
        random = simulation.random();
        scenario = system.apply(simulation);
        history = new History(simulation);
        operations = new RandomOperations(random);
        storm = new Weather(
                oneOf(0, 0.01, 0.05, 0.15),
                oneOf(0, 0.05, 0.2),
                (long) (FAIR_DELAY_NANOS * oneOf(1, 3, 8)),
                oneOf(0, 0.02, 0.1),
                (long) (FAIR_DELAY_NANOS * oneOf(20, 200)));
        thinkNanos = (long) (FAIR_DELAY_NANOS * oneOf(0.1, 4, 20));
        operationsLeft = random.nextInt(50, 200);
        coverage.schedules = 1;
    }

    String describe() {
        return scenario.describe() + ", " + storm;
    }

    /** Runs it, and returns what went wrong, if anything did. */
    Optional<String> run() {
        try {
            runStorm();
            requireProgress();
            readBackAfterRestart();
        } catch (NoProgress e) {
            return history.check().or(() -> Optional.of(e.getMessage() + "\n" + history.recentNotes()));
        }
        return history.check();
    }

    private void runStorm() {
        simulation.changeWeather(storm);
        for (int clients = random.nextInt(2, 4); clients > 0; clients--) {
            startWorker();
        }
        simulation.runUntil(() -> operationsLeft <= 0, STORM_NANOS);
        operationsLeft = 0;
        simulation.changeWeather(Weather.fair(FAIR_DELAY_NANOS));
        history.note("the faults stop");
    }

    private void startWorker() {
        int window = random.nextInt(1, 4);
        Worker worker = new Worker(window);
        workers.add(worker);
        for (int lane = 0; lane < window; lane++) {
            workLater(worker);
        }
    }

    private void workLater(Worker worker) {
        simulation.after(random.nextLong(thinkNanos), () -> work(worker));
    }

    private void work(Worker worker) {
        if (worker.gone || operationsLeft <= 0) {
            return;
        }
        if (!worker.client.isReady() && random.nextInt(20) > 0) {
            simulation.after(POLL_NANOS, () -> work(worker));
            return;
        }
        operationsLeft--;
        worker.perform(operations::fill, status -> workLater(worker));
        disturb(worker);
    }

    private void disturb(Worker worker) {
        int draw = random.nextInt(1000);
        if (draw < 200) {
            scenario.injectFault(1 + random.nextLong(LONGEST_FAULT_NANOS)).ifPresent(this::noteFault);
        } else if (draw < 203 && worker.client.crash()) {
            worker.gone = true;
            noteFault(worker.name + " dies");
            startWorker();
        } else if (draw < 206) {
            history.note(worker.name + " leaves");
            worker.leave();
            startWorker();
        } else if (draw < 216 && snapshotsOpen == 0 && scenario.takesSnapshots()) {
            snapshotsOpen++;
            readSnapshot(new Worker(1));
        }
    }

    private void readSnapshot(Worker reader) {
        if (!reader.client.isReady()) {
            simulation.after(POLL_NANOS, () -> readSnapshot(reader));
            return;
        }
        reader.client.readSnapshot(history.beginSnapshot(whole -> simulation.after(0, () -> {
            coverage.snapshots += whole ? 1 : 0;
            snapshotsOpen--;
            reader.leave();
        })));
    }

    private void requireProgress() throws NoProgress {
        workers.removeIf(worker -> worker.gone);
        await(() -> workers.stream().allMatch(worker -> worker.busy == 0), "an operation never ends");
        await(() -> snapshotsOpen == 0, "a snapshot never ends");
        for (Worker worker : workers) {
            readEveryKey(worker);
        }
        String key = FewKeys.KEYS.get(random.nextInt(FewKeys.KEYS.size()));
        insist(workers.get(0), operation -> operations.put(operation, key), "key " + key + " cannot be written");
    }

    private void readBackAfterRestart() throws NoProgress {
        workers.forEach(Worker::leave);
        await(() -> leaving == 0, "a client's writes are never covered by a snapshot");
        history.note("every role restarts");
        scenario.restartEverything();
        readEveryKey(new Worker(1));
    }

    private void readEveryKey(Worker worker) throws NoProgress {
        await(worker.client::isReady, worker.name + " is never ready");
        for (String key : FewKeys.KEYS) {
            insist(
                    worker,
                    operation -> RandomOperations.start(operation, Operation.Kind.READ, key),
                    "key " + key + " cannot be read");
        }
    }

    /** The last faults may take a moment to end, so an operation may need more than one try. */
    private void insist(Worker worker, Consumer<Operation> fill, String otherwise) throws NoProgress {
        long deadline = simulation.nanos() + PROGRESS_NANOS;
        List<Status> outcomes = new ArrayList<>();
        while (outcomes.stream().noneMatch(Status::answered)) {
            if (simulation.nanos() > deadline) {
                throw new NoProgress(otherwise);
            }
            outcomes.clear();
            worker.perform(fill, outcomes::add);
            await(() -> !outcomes.isEmpty(), "an operation never ends");
        }
    }

    private void await(BooleanSupplier condition, String otherwise) throws NoProgress {
        if (!simulation.runUntil(condition, PROGRESS_NANOS)) {
            throw new NoProgress(otherwise);
        }
    }

    private void noteFault(String fault) {
        coverage.faults++;
        history.note(fault);
    }

    private double oneOf(double... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
