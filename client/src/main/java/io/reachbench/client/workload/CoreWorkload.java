package io.reachbench.client.workload;

import static io.reachbench.client.workload.WorkloadSettings.INSERT_COUNT;
import static io.reachbench.client.workload.WorkloadSettings.LOAD_RETRIES;
import static io.reachbench.client.workload.WorkloadSettings.LOAD_RETRY_SECONDS;
import static io.reachbench.client.workload.WorkloadSettings.RECORD_COUNT;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.net.Clock;
import io.reachbench.protocol.partition.KeyDigest;
import io.reachbench.protocol.rack.FieldList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** YCSB's core workload: a table of numbered records, a phase that loads it and a phase that runs a mix on it. */
public final class CoreWorkload implements WorkloadSource {
    private final Settings settings;
    private final List<KeySpace> spaces;
    private final KeySpace first;

    /** What both phases need to build a request. */
    record Table(String name, KeyNames keys, Fields fields) {}

    /** Throws {@link BadInputException} if the settings are wrong or contradict each other. */
    public CoreWorkload(Settings settings) {
        this.settings = settings;
        spaces = KeySpace.allOf(settings);
        first = spaces.get(0);
        if (spaces.size() > 1 && scans() && settings.get(WorkloadSettings.DATA_INTEGRITY)) {
            throw new BadInputException(settings.describe(WorkloadSettings.DATA_INTEGRITY)
                    + " cannot check a scan that runs from one key space into the next");
        }
    }

    /** Inserts each record once, if it is run for {@link #recordsToLoad} operations. */
    @Override
    public Workload loadPhase() {
        long pauseNanos = (long) (settings.get(LOAD_RETRY_SECONDS) * 1e9);
        return new LoadWorkload(spaces, new AtomicLong(), settings.get(LOAD_RETRIES), pauseNanos);
    }

    /** Gives a row that has its key the fields of a loaded record. One key always gets the same. For one thread's use. */
    public Consumer<Row> loadedFields() {
        @Nullable
        Integrity[] integrities = spaces.stream()
                .map(space -> space.table.fields().newIntegrity(false))
                .toArray(Integrity[]::new);
        return row -> {
            int space = spaceOf(row.key());
            spaces.get(space).table.fields().fillForInsert(row, randomOf(row.key()), integrities[space]);
        };
    }

    private static SplittableRandom randomOf(Bytes key) {
        return new SplittableRandom(KeyDigest.low(key.array(), key.length()));
    }

    private int spaceOf(Bytes key) {
        int space = spaces.size() - 1;
        while (space > 0 && !spaces.get(space).holds(key)) {
            space--;
        }
        return space;
    }

    /** The run phase in real time, with a seed of 0. */
    public Workload runPhase() {
        return runPhase(Clock.SYSTEM, 0);
    }

    /** Runs the mix, starting from a table that has just been loaded. The arguments are for changes of popularity. */
    @Override
    public Workload runPhase(Clock clock, long seed) {
        List<Workload> workloads = spaces.stream()
                .map(space -> space.runPhase(
                        ChangingPopularity.apply(space.popularity(), space.settings, space.records, clock, seed)))
                .toList();
        return first.name.isEmpty() ? workloads.get(0) : new MixedKeySpaces(spaces, workloads);
    }

    /** A read's record has the size that one load could have given it. The clock stands still. */
    @Override
    public void forEachRequest(long seed, RequestVisitor visitor) {
        Operation operation = new Operation(ended -> {});
        Transaction transaction =
                runPhase(() -> 0, seed).join(new SplittableRandom(seed)).apply(operation);
        for (long left = settings.get(WorkloadSettings.OPERATION_COUNT); left > 0; left--) {
            transaction.begin();
            do {
                visitor.visit(operation.kind(), operation.key(), recordBytes(operation));
            } while (transaction.advance(Status.OK) != Transaction.DONE);
        }
    }

    private long recordBytes(Operation operation) {
        if (operation.kind() == Operation.Kind.DELETE) {
            return 0;
        }
        Lengths lengths = spaces.get(spaceOf(operation.key())).table.fields().lengths();
        boolean writes = operation.kind() == Operation.Kind.UPDATE || operation.kind() == Operation.Kind.INSERT;
        return FieldList.recordBytes(
                fieldNames(), writes ? operation.row().value(0).length() : lengths.next(randomOf(operation.key())));
    }

    /** Why the requests are not a fixed set that each concern one record, in words that follow "the workload". */
    public Optional<String> whyNotDrawableAhead() {
        if (inserts() || scans()) {
            return Optional.of(scans() ? "scans" : "inserts");
        } else if (!first.name.isEmpty()) {
            return Optional.of("has key spaces");
        }
        return settings.get(ChangeSettings.PATTERN) == ChangeSettings.Pattern.NONE
                ? Optional.empty()
                : Optional.of("changes its popularity");
    }

    List<KeySpace> spaces() {
        return spaces;
    }

    @Override
    public void checkRunPhase() {
        spaces.forEach(space -> space.mix.requireAnAction());
    }

    /** Throws {@link BadInputException} if the user gave no number of records. */
    public long recordsToLoad() {
        if (spaces.stream()
                .anyMatch(space -> space.settings.get(RECORD_COUNT) == 0
                        && space.settings.get(INSERT_COUNT).isEmpty())) {
            throw new BadInputException(
                    "how many records should be loaded? Give -p recordcount=N, or a file such as -P workloads/workloada");
        }
        return spaces.stream().mapToLong(space -> space.loaded.count()).sum();
    }

    /** Whether the run phase reads, and so needs the load phase. Writes create the records that they miss. */
    @Override
    public boolean reads() {
        return has(Action.READ) || has(Action.SCAN) || has(Action.READ_MODIFY_WRITE);
    }

    public boolean scans() {
        return has(Action.SCAN);
    }

    public boolean inserts() {
        return has(Action.INSERT);
    }

    @Override
    public boolean deletes() {
        return has(Action.DELETE);
    }

    private boolean has(Action action) {
        return spaces.stream().anyMatch(space -> space.mix.has(action));
    }

    /** Whether this client has no share or offset of its own, so that another client would insert the same records. */
    public boolean ownsWholeTable() {
        return spaces.stream().allMatch(space -> space.share.isEverything());
    }

    @Override
    public void warn(Consumer<String> warnings) {
        spaces.forEach(space -> space.warn(warnings));
    }

    @Override
    public String summary() {
        return spaces.stream()
                .map(space -> (space.name.isEmpty() ? "" : space.name + ": ") + space.summary())
                .collect(Collectors.joining("; "));
    }

    @Override
    public String table() {
        return first.table.name();
    }

    @Override
    public List<String> fieldNames() {
        return first.table.fields().names();
    }

    @Override
    public int minFieldBytes() {
        return spaces.stream()
                .mapToInt(space -> space.table.fields().lengths().min())
                .min()
                .orElseThrow();
    }

    @Override
    public int maxFieldBytes() {
        return spaces.stream()
                .mapToInt(space -> space.table.fields().lengths().max())
                .max()
                .orElseThrow();
    }

    @Override
    public int maxResults() {
        return spaces.stream()
                .mapToInt(space -> space.mix.has(Action.SCAN) ? space.scanLengths.max() : 1)
                .max()
                .orElseThrow();
    }

    @Override
    public List<byte[]> hottestKeys(int limit) {
        return spaces.size() == 1 ? first.hottestKeys(limit) : HottestKeys.across(spaces, limit);
    }

    /** Each key space gives a share that follows its number of records. */
    @Override
    public List<byte[]> sampleKeys() {
        double most = (double)
                spaces.stream().mapToLong(space -> space.records.total()).max().orElseThrow();
        return spaces.stream()
                .flatMap(space ->
                        space
                                .table
                                .keys()
                                .sample(space.records.total(), (double) space.records.total() / most)
                                .stream())
                .toList();
    }
}
