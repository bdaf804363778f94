package io.reachbench.harness.verify;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.reachbench.net.sim.NetworkFaults;
import io.reachbench.runtime.sim.ScenarioFactory;
import java.util.List;

/**
 * One short simulated run, decided by its seed. Clients work while faults are injected. Then the faults stop, and every key
 * must be readable and writable again. Then the clients leave or die, every role restarts, and every key is read back.
 */
final class ShortSchedule extends Schedule {
    private static final long POLL_NANOS = MILLISECONDS.toNanos(5);
    private static final long LONGEST_FAULT_NANOS = MILLISECONDS.toNanos(200);
    private static final long FAULTY_NANOS = SECONDS.toNanos(10);

    private final List<String> keys;
    private final RandomOperations operations;
    private final NetworkFaults networkFaults;
    private final long thinkNanos;
    private int operationsLeft;
    private int snapshotsOpen;

    ShortSchedule(long seed, ScenarioFactory system) {
        super(seed, system, ScenarioFactory.Scale.SHORT, ScheduleKeys::few);
        keys = dataset.first(dataset.count());
        operations = new RandomOperations(keys, scenario.sizes.valueBytes(), random);
        networkFaults = new NetworkFaults(
                oneOf(0, 0.01, 0.05, 0.15),
                oneOf(0, 0.05, 0.2),
                (long) (FAIR_DELAY_NANOS * oneOf(1, 3, 8)),
                oneOf(0, 0.02, 0.1),
                (long) (FAIR_DELAY_NANOS * oneOf(20, 200)));
        thinkNanos = (long) (FAIR_DELAY_NANOS * oneOf(0.1, 4, 20));
        operationsLeft = random.nextInt(50, 200);
    }

    @Override
    String describe() {
        return scenario.describe() + ", " + networkFaults;
    }

    @Override
    void play() throws NoProgress {
        runWithFaults();
        requireProgress();
        restartEverything(random.nextBoolean());
        readEach(keys, new Worker(1));
    }

    private void runWithFaults() {
        simulation.setNetwork(networkFaults);
        for (int clients = random.nextInt(2, 4); clients > 0; clients--) {
            startWorker();
        }
        simulation.runUntil(() -> operationsLeft <= 0, FAULTY_NANOS);
        operationsLeft = 0;
        simulation.setNetwork(NetworkFaults.fair(FAIR_DELAY_NANOS));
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
        injectFault(worker);
    }

    private void injectFault(Worker worker) {
        int draw = random.nextInt(1000);
        if (draw < 200) {
            scenario.injectFault(1 + random.nextLong(LONGEST_FAULT_NANOS)).ifPresent(this::noteFault);
        } else if (draw < 203) {
            worker.crash();
            startWorker();
        } else if (draw < 206) {
            history.note(worker.name + " leaves");
            worker.leave();
            startWorker();
        } else if (draw < 216 && snapshotsOpen == 0 && scenario.takesSnapshots()) {
            snapshotsOpen++;
            readSnapshot(new Worker(1));
        } else if (draw >= 994) {
            List<Worker> dying = random.nextBoolean()
                    ? List.of(worker)
                    : workers.stream().filter(each -> !each.gone).toList();
            dying.forEach(Worker::crash);
            scenario.killWithClients(1 + random.nextLong(LONGEST_FAULT_NANOS)).ifPresent(this::noteFault);
            dying.forEach(dead -> startWorker());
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
            readEach(keys, worker);
        }
        String key = simulation.pick(keys);
        retryUntilAnswered(
                workers.get(0),
                operation -> operations.put(operation, key),
                "key " + History.brief(key) + " cannot be written");
    }

    private double oneOf(double... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
