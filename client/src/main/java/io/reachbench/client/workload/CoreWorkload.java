package io.reachbench.client.workload;

import static io.reachbench.client.workload.WorkloadSettings.DISTRIBUTION;
import static io.reachbench.client.workload.WorkloadSettings.INSERT_COUNT;
import static io.reachbench.client.workload.WorkloadSettings.INSERT_ORDER;
import static io.reachbench.client.workload.WorkloadSettings.LOAD_RETRIES;
import static io.reachbench.client.workload.WorkloadSettings.LOAD_RETRY_SECONDS;
import static io.reachbench.client.workload.WorkloadSettings.RECORD_COUNT;
import static io.reachbench.client.workload.WorkloadSettings.TABLE;
import static io.reachbench.client.workload.WorkloadSettings.THETA;
import static io.reachbench.client.workload.WorkloadSettings.ZERO_PADDING;
import static io.reachbench.client.workload.WorkloadSettings.ZIPFIAN_CONSTANT;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Row;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.WorkloadSettings.Distribution;
import io.reachbench.net.Clock;
import io.reachbench.protocol.partition.KeyDigest;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** YCSB's core workload: a table of numbered records, a phase that loads it and a phase that runs a mix on it. */
public final class CoreWorkload implements WorkloadSource {
    private final Settings settings;
    private final RecordRange records;
    private final InsertRange share;
    private final InsertRange loaded;
    private final Table table;
    private final Mix mix;
    private final Lengths scanLengths;

    /** What both phases need to build a request. */
    record Table(String name, KeyNames keys, Fields fields) {}

    /** Throws {@link BadInputException} if the settings are wrong or contradict each other. */
    public CoreWorkload(Settings settings) {
        this.settings = settings;
        records = RecordRange.from(settings);
        share = InsertRange.from(settings, records);
        loaded = InsertRange.from(settings, records.loaded(settings));
        KeyNames keys = new KeyNames(settings.get(INSERT_ORDER), settings.get(ZERO_PADDING));
        table = new Table(settings.get(TABLE), keys, new Fields(settings));
        mix = new Mix(settings);
        scanLengths = Lengths.ofScans(settings);
        ChangingPopularity.check(settings, records);
    }

    /** Inserts each record once, if it is run for {@link #recordsToLoad} operations. */
    @Override
    public Workload loadPhase() {
        long pauseNanos = (long) (settings.get(LOAD_RETRY_SECONDS) * 1e9);
        return new LoadWorkload(table, new AtomicLong(loaded.first()), settings.get(LOAD_RETRIES), pauseNanos);
    }

    /** Gives a row that has its key the fields of a loaded record. One key always gets the same. For one thread's use. */
    public Consumer<Row> loadedFields() {
        Integrity integrity = table.fields().newIntegrity(false);
        return row -> table.fields()
                .fillForInsert(
                        row,
                        new SplittableRandom(
                                KeyDigest.low(row.key().array(), row.key().length())),
                        integrity);
    }

    /** The run phase in real time, with a seed of 0. */
    public Workload runPhase() {
        return runPhase(Clock.SYSTEM, 0);
    }

    /** Runs the mix, starting from a table that has just been loaded. The arguments are for changes of popularity. */
    @Override
    public Workload runPhase(Clock clock, long seed) {
        return runPhase(ChangingPopularity.apply(popularity(), settings, records, clock, seed));
    }

    /** Why the requests are not a fixed set that each concern one record, in words that follow "the workload". */
    public Optional<String> whyNotDrawableAhead() {
        if (mix.has(Action.INSERT) || mix.has(Action.SCAN)) {
            return Optional.of(mix.has(Action.SCAN) ? "scans" : "inserts");
        }
        return settings.get(ChangeSettings.PATTERN) == ChangeSettings.Pattern.NONE
                ? Optional.empty()
                : Optional.of("changes its popularity");
    }

    Popularity popularity() {
        return Popularity.from(settings, records);
    }

    KeyNames keys() {
        return table.keys();
    }

    long recordCount() {
        return records.total();
    }

    @Override
    public void checkRunPhase() {
        mix.requireAnAction();
    }

    Workload runPhase(Popularity popularity) {
        checkRunPhase();
        InsertCounter inserts = new InsertCounter(share);
        int batch = mix.has(Action.INSERT) || !popularity.drawsAhead() ? 1 : KeyDraws.BATCH;
        Workload workload = random -> {
            MixTransaction.Choices choices = new MixTransaction.Choices(
                    random,
                    random.split(),
                    mix,
                    new KeyDraws(share.renumber(popularity.chooser(random)), table.keys(), batch),
                    scanLengths);
            Integrity integrity = table.fields().newIntegrity(deletes());
            return operation -> new MixTransaction(operation, table, inserts, choices, integrity);
        };
        // A popularity that moves as the run goes on must pass through the warm-up too.
        return popularity.drawsAhead() ? new Workload.Drawn(workload) : workload;
    }

    /** Throws {@link BadInputException} if the user gave no number of records. */
    public long recordsToLoad() {
        if (settings.get(RECORD_COUNT) == 0 && settings.get(INSERT_COUNT).isEmpty()) {
            throw new BadInputException(
                    "how many records should be loaded? Give -p recordcount=N, or a file such as -P workloads/workloada");
        }
        return loaded.count();
    }

    /** Whether the run phase reads, and so needs the load phase. Writes create the records that they miss. */
    @Override
    public boolean reads() {
        return mix.has(Action.READ) || mix.has(Action.SCAN) || mix.has(Action.READ_MODIFY_WRITE);
    }

    /** Whether the run phase scans. */
    public boolean scans() {
        return mix.has(Action.SCAN);
    }

    /** Whether the run phase inserts. */
    public boolean inserts() {
        return mix.has(Action.INSERT);
    }

    /** Whether this client has no share or offset of its own, so that another client would insert the same records. */
    public boolean ownsWholeTable() {
        return share.isEverything();
    }

    @Override
    public boolean deletes() {
        return mix.has(Action.DELETE);
    }

    /** Reports settings that are valid but may not do what the user thinks. */
    @Override
    public void warn(Consumer<String> warnings) {
        mix.warnIfReweighted(warnings);
        if (settings.isSet(THETA)
                && settings.get(THETA) != 0.99
                && settings.get(DISTRIBUTION) != Distribution.EXACTZIPFIAN) {
            warnings.accept(settings.describe(THETA) + " has no effect: only requestdistribution=exactzipfian uses it."
                    + " zipfian and latest take zipfianconstant.");
        }
        if (settings.isSet(ZIPFIAN_CONSTANT) && Popularity.exponent(settings) != settings.get(ZIPFIAN_CONSTANT)) {
            warnings.accept(
                    settings.describe(ZIPFIAN_CONSTANT) + " has no effect beside " + settings.describe(THETA) + ".");
        }
    }

    /** The run phase in a few words. */
    @Override
    public String summary() {
        return String.format(
                Locale.ROOT,
                "%s; %,d records; %s",
                mix,
                records.total(),
                settings.get(DISTRIBUTION).name().toLowerCase(Locale.ROOT) + ChangingPopularity.summary(settings));
    }

    @Override
    public String table() {
        return table.name();
    }

    @Override
    public List<String> fieldNames() {
        return table.fields().names();
    }

    @Override
    public int minFieldBytes() {
        return table.fields().lengths().min();
    }

    @Override
    public int maxFieldBytes() {
        return table.fields().lengths().max();
    }

    @Override
    public int maxResults() {
        return mix.has(Action.SCAN) ? scanLengths.max() : 1;
    }

    @Override
    public List<byte[]> hottestKeys(int limit) {
        return popularity().hottest(records, limit).mapToObj(table.keys()::of).toList();
    }

    @Override
    public List<byte[]> sampleKeys() {
        return table.keys().sample(records.total());
    }
}
