package io.reachbench.harness.verify;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.reachbench.api.Operation;
import io.reachbench.api.Operation.Kind;
import io.reachbench.protocol.rack.Packet;
import io.reachbench.runtime.sim.Scenario;
import io.reachbench.runtime.sim.ScenarioFactory;
import io.reachbench.runtime.sim.ScenarioFactory.Scale;
import io.reachbench.runtime.topology.RoleKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/**
 * A run at the default sizes on a fair network, for what goes wrong at one size, number or count only. Short schedules
 * meet any one of those by chance. These go through them all, and read every write before another can hide it.
 *
 * <p>A {@link Scale#WIDE} one uses every slot, lane, key length and value length. A {@link Scale#DEEP} one takes the
 * counts of one key, slot and lane past 16 bits, and the slots through thousands of evictions and cuts.
 */
final class LongSchedule extends Schedule {
    /** An operation was not answered, and the user's own deadlines may be why. */
    private static final class CutShort extends RuntimeException {}

    private static final int WIDE_WINDOW = 1024;

    /** Keys enough for each length of {@link #LONG_VALUE_SPAN}, even where there are no slots. */
    private static final int MIN_WIDE_KEYS = 2000;

    /** From a slot's width to more than a datagram. */
    private static final int LONG_VALUE_SPAN = 1600;

    private static final int SCAN_LENGTH = 100;
    private static final int DEEP_WRITES = 66_000;
    private static final int DEEP_ROUNDS = 5000;
    private static final long DOWN_NANOS = MILLISECONDS.toNanos(20);

    /** Time for a cut to be made. */
    private static final long CUT_NANOS = MILLISECONDS.toNanos(150);

    /** Time for a recovery to end and its cache to be warm. */
    private static final long WARM_NANOS = SECONDS.toNanos(4);

    private final Scale scale;
    private final Scenario.Sizes sizes;
    private final List<String> keys = new ArrayList<>();
    private final List<String> cached;

    /** For each length of key, so that each meets every length of value. */
    private final int[] nextLength = new int[Packet.MAX_KEY_BYTES + 1];

    private int writes;
    private int turn;
    private int pending;
    private String unanswered = "";

    LongSchedule(long seed, ScenarioFactory system, Scale scale) {
        super(seed, system, scale, scale == Scale.WIDE ? random -> ScheduleKeys.many() : ScheduleKeys::few);
        this.scale = scale;
        sizes = scenario.sizes;
        cached = dataset.first(Math.max(sizes.slots(), MIN_WIDE_KEYS));
        keys.addAll(cached);
        Arrays.setAll(nextLength, unused -> random.nextInt(sizes.valueBytes()));
        if (scale == Scale.WIDE) {
            keys.addAll(ScheduleKeys.cold());
        }
    }

    @Override
    String describe() {
        return "a " + scale.name().toLowerCase(Locale.ROOT) + " schedule, " + scenario.describe();
    }

    @Override
    void play() throws NoProgress {
        try {
            if (scale == Scale.WIDE) {
                playWide();
            } else {
                playDeep();
            }
            // Leaving has every slot written back.
            restartEverything(scale == Scale.WIDE);
            connect(Math.min(sizes.lanes(), WIDE_WINDOW));
            pass(keys, LongSchedule::read);
            coverage.longSchedules = 1;
        } catch (CutShort e) {
            coverage.cutShort = 1;
        }
    }

    private void playWide() throws NoProgress {
        connect(sizes.lanes());
        // The clients take turns, each with all its lanes at once. The last turns come after the highest lanes' writes.
        do {
            writeAndRead(cached, this::put);
        } while (turn <= workers.size());
        writeAndRead(ScheduleKeys.cold(), this::put);
        writeAndRead(keys, this::update);
        writeAndRead(keys, (operation, key) -> RandomOperations.start(operation, Kind.DELETE, key));
        writeAndRead(keys.subList(0, Packet.MAX_KEY_BYTES), (operation, key) -> write(operation, Kind.INSERT, key, 0));
        writeAndRead(keys, this::putLong);
        // These writes are not read at once, since a client also keeps what it reads. The next step shows each of them.
        pass(keys, this::put);
        overwriteDuringSnapshot();
        scanEverything();
        crash(RoleKind.CONTROLLER);
        pass(keys, this::put);
        crash(RoleKind.SWITCH);
        // The first read after the crash filled the slot.
        pass(keys, LongSchedule::read);
        pass(keys, this::put);
    }

    private void playDeep() throws NoProgress {
        connect(1);
        for (int i = 0; i < DEEP_WRITES; i++) {
            writeAndRead(keys.subList(0, 1), this::put);
        }
        scanEverything();
        for (int i = 0; i < DEEP_ROUNDS; i++) {
            scenario.injectFault(DOWN_NANOS).ifPresent(this::noteFault);
            pass(List.of(simulation.pick(keys)), random.nextInt(4) == 0 ? this::update : this::put);
            pass(keys, LongSchedule::read);
        }
        crash(RoleKind.SWITCH);
        pass(keys, this::put);
    }

    /** Every slot changes between the cut and the controller's read of it, so the snapshot comes from the shadows. */
    private void overwriteDuringSnapshot() throws NoProgress {
        if (!scenario.takesSnapshots()) {
            return;
        }
        List<Boolean> outcome = new ArrayList<>();
        // No cut is made while a slot is being given to another key.
        awaitService();
        scenario.delaySnapshots(true);
        workers.get(0).client.readSnapshot(history.beginSnapshot(outcome::add));
        simulation.runFor(CUT_NANOS);
        // This ends before the others begin, so no later instant explains a snapshot that shows one of them.
        pass(keys.subList(keys.size() - 1, keys.size()), this::put);
        pass(keys, this::put);
        scenario.delaySnapshots(false);
        if (!simulation.runUntil(() -> !outcome.isEmpty(), MINUTES.toNanos(5)) || !outcome.get(0)) {
            fail("a snapshot cannot be read");
        }
        coverage.snapshots++;
    }

    private void scanEverything() throws NoProgress {
        List<String> sorted = keys.stream().sorted().toList();
        for (int i = 0; i < sorted.size(); i += SCAN_LENGTH) {
            pass(
                    sorted.subList(i, i + 1),
                    (operation, key) ->
                            RandomOperations.start(operation, Kind.SCAN, key).limitScan(SCAN_LENGTH));
        }
    }

    private void crash(String victim) throws NoProgress {
        scenario.crash(victim, DOWN_NANOS).ifPresent(this::noteFault);
        awaitService();
        pass(keys, LongSchedule::read);
    }

    private void connect(int lanes) throws NoProgress {
        for (int left = lanes; left > 0; left -= WIDE_WINDOW) {
            workers.add(new Worker(Math.min(left, WIDE_WINDOW)));
        }
        awaitService();
    }

    private void awaitService() throws NoProgress {
        simulation.runFor(WARM_NANOS);
        for (Worker worker : workers) {
            await(worker.client::isReady, worker.name + " is never ready");
        }
    }

    private void writeAndRead(List<String> some, BiConsumer<Operation, String> write) throws NoProgress {
        inTurns(some, List.of(write, LongSchedule::read));
    }

    private void pass(List<String> some, BiConsumer<Operation, String> step) throws NoProgress {
        inTurns(some, List.of(step));
    }

    /**
     * Gives each client in turn a window of keys, and has it take each step on all of them at once. The last window
     * begins early if it must, so that none leaves a lane out.
     */
    private void inTurns(List<String> some, List<BiConsumer<Operation, String>> steps) throws NoProgress {
        for (int end = 0; end < some.size(); ) {
            Worker worker = workers.get(turn++ % workers.size());
            end = Math.min(some.size(), end + worker.window);
            for (BiConsumer<Operation, String> step : steps) {
                atOnce(worker, some.subList(Math.max(0, end - worker.window), end), step);
            }
        }
    }

    private void atOnce(Worker worker, List<String> some, BiConsumer<Operation, String> step) throws NoProgress {
        for (String key : some) {
            pending++;
            worker.perform(operation -> step.accept(operation, key), status -> {
                pending--;
                if (!status.answered() && unanswered.isEmpty()) {
                    unanswered =
                            "an operation of " + worker.name + " on key " + History.brief(key) + " ends with " + status;
                }
            });
        }
        if (!simulation.runUntil(() -> pending == 0, MINUTES.toNanos(5))) {
            fail("an operation never ends");
        } else if (!unanswered.isEmpty()) {
            fail(unanswered);
        }
    }

    private void fail(String what) throws NoProgress {
        if (sizes.mustAnswer()) {
            throw new NoProgress(what);
        }
        throw new CutShort();
    }

    private static void read(Operation operation, String key) {
        RandomOperations.start(operation, Kind.READ, key);
    }

    /** Each length that fits a slot, in turn. Not 0, which would hide a value that went missing. */
    private void put(Operation operation, String key) {
        write(operation, Kind.INSERT, key, 1 + nextLength[key.length()]++ % sizes.valueBytes());
    }

    private void putLong(Operation operation, String key) {
        write(operation, Kind.INSERT, key, sizes.valueBytes() + 1 + writes % LONG_VALUE_SPAN);
    }

    private void update(Operation operation, String key) {
        write(operation, Kind.UPDATE, key, Values.MIN_BYTES + writes % sizes.valueBytes());
    }

    private void write(Operation operation, Kind kind, String key, int length) {
        String field = kind == Kind.INSERT ? Values.FIRST : Values.SECOND;
        Values.add(RandomOperations.start(operation, kind, key).row(), field, ++writes, length);
    }
}
