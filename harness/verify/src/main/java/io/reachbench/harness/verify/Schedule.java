package io.reachbench.harness.verify;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.reachbench.api.Operation;
import io.reachbench.api.Status;
import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.net.sim.Simulation;
import io.reachbench.runtime.sim.Scenario;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.sim.SimulatedClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** What every kind of schedule has: a system in a simulation, its clients, and the history of what they saw. */
abstract class Schedule {
    static final long FAIR_DELAY_NANOS = MILLISECONDS.toNanos(1);

    private static final long PROGRESS_NANOS = SECONDS.toNanos(20);

    static final class NoProgress extends Exception {
        NoProgress(String what) {
            super("No progress without faults: " + what + ".");
        }
    }

    /** A client and the operations that it has under way. */
    final class Worker {
        final String name = "client " + ++clientsStarted;
        final SimulatedClient client;
        final int window;
        int busy;
        boolean gone;

        Worker(int window) {
            this.window = window;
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

        void crash() {
            gone = true;
            client.crash();
            noteFault(name + " dies");
        }

        void leave() {
            gone = true;
            leaving++;
            client.close(() -> leaving--);
        }
    }

    final Coverage coverage = new Coverage();
    final Simulation simulation;
    final RandomGenerator random;
    final ScheduleKeys dataset;
    final Scenario scenario;
    final History history;
    final List<Worker> workers = new ArrayList<>();

    private int clientsStarted;
    private int leaving;

    Schedule(
            long seed,
            ScenarioFactory system,
            ScenarioFactory.Scale scale,
            Function<RandomGenerator, ScheduleKeys> keys) {
        simulation = new Simulation(seed, NetworkFaults.fair(FAIR_DELAY_NANOS));
        random = simulation.random();
        dataset = keys.apply(random);
        scenario = system.start(simulation, dataset, scale);
        history = new History(simulation);
        coverage.schedules = 1;
    }

    /** The choices that were drawn, for the report of a failure. */
    abstract String describe();

    abstract void play() throws NoProgress;

    /** Runs it, and returns what went wrong, if anything did. */
    final Optional<String> run() {
        try {
            play();
        } catch (NoProgress e) {
            return history.check().or(() -> Optional.of(e.getMessage() + "\n" + history.recentNotes()));
        }
        return history.check();
    }

    /** The clients leave or die, and then every role is killed and started. */
    final void restartEverything(boolean clientsLeave) throws NoProgress {
        workers.forEach(clientsLeave ? Worker::leave : Worker::crash);
        workers.clear();
        await(() -> leaving == 0, "a client's writes are never covered by a snapshot");
        history.note("every role restarts");
        scenario.restartEverything();
    }

    final void readEach(List<String> keys, Worker worker) throws NoProgress {
        await(worker.client::isReady, worker.name + " is never ready");
        for (String key : keys) {
            retryUntilAnswered(
                    worker,
                    operation -> RandomOperations.start(operation, Operation.Kind.READ, key),
                    "key " + History.brief(key) + " cannot be read");
        }
    }

    /** The last faults may take a moment to end, so an operation may need more than one try. */
    final void retryUntilAnswered(Worker worker, Consumer<Operation> fill, String otherwise) throws NoProgress {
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

    final void await(BooleanSupplier condition, String otherwise) throws NoProgress {
        if (!simulation.runUntil(condition, PROGRESS_NANOS)) {
            throw new NoProgress(otherwise);
        }
    }

    final void noteFault(String fault) {
        coverage.faults++;
        history.note(fault);
    }
}
