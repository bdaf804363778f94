package io.reachbench.client.trace;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Dataset;
import io.reachbench.api.Operation;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.Workload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.net.Clock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A trace as a workload. A record is one field, whose length is the request's value size. */
public final class TraceWorkload implements WorkloadSource {
    /** Fewer requests say too little of what is hot to be worth leaving out. */
    private static final long LEAST_WARMUP = 1000;

    private static final int WARMUP_DIVISOR = 4;

    private final Settings settings;
    private final Path file;
    private final Dataset names;
    private final long limit;
    private final double speed;
    private final long maxValueBytes;
    private final Consumer<String> warnings;
    private final String format;
    private final boolean hasSizes;
    private @Nullable TracePrefix prefix;
    private boolean cutAValue;

    private TraceWorkload(Settings settings, Path file, Consumer<String> warnings) {
        this.settings = settings;
        this.file = file;
        this.warnings = warnings;
        names = new CoreWorkload(settings);
        long count = settings.get(WorkloadSettings.OPERATION_COUNT);
        limit = count == 0 ? Long.MAX_VALUE : count;
        speed = settings.get(TraceSettings.SPEED);
        maxValueBytes = settings.get(TraceSettings.MAX_VALUE_BYTES);
        if (speed > 0 && settings.get(DriverSettings.TARGET) > 0) {
            throw new BadInputException(settings.describe(TraceSettings.SPEED) + " and "
                    + settings.describe(DriverSettings.TARGET) + " both set the pace: give one of them");
        }
        try (TraceReader reader = new TraceReader(settings, 1)) {
            if (!reader.next()) {
                throw new BadInputException(file + ": the trace holds no requests");
            }
            format = reader.formatName();
            hasSizes = reader.hasValueBytes();
        }
    }

    /** The trace that the settings name, or else the core workload. Throws {@link BadInputException}. */
    public static WorkloadSource orCore(Settings settings, Consumer<String> warnings) {
        return settings.get(TraceSettings.FILE)
                .<WorkloadSource>map(file -> new TraceWorkload(settings, file, warnings))
                .orElseGet(() -> new CoreWorkload(settings));
    }

    public static boolean isNamedIn(Settings settings) {
        return settings.get(TraceSettings.FILE).isPresent();
    }

    /** The properties that decide which records a load stores, of a trace or of the core workload. */
    public static Map<String, String> recordsOf(Settings settings) {
        List<Setting<?>> deciding = new ArrayList<>(WorkloadSettings.OF_RECORDS);
        deciding.addAll(TraceSettings.ALL);
        deciding.remove(TraceSettings.REPEAT);
        if (isNamedIn(settings)) {
            // A trace is loaded only as far as it will be replayed.
            deciding.add(WorkloadSettings.OPERATION_COUNT);
        }
        Map<String, String> texts = new HashMap<>(WorkloadSettings.ofKeySpaces(settings));
        deciding.forEach(setting -> texts.put(setting.name(), settings.text(setting)));
        return texts;
    }

    /** The first requests, which a run leaves out if its cache is preloaded from them. */
    public long warmupRequests() {
        return settings.get(TraceSettings.WARMUP).orElseGet(() -> {
            if (settings.get(TraceSettings.LOOKAHEAD)) {
                return 0L;
            }
            long requests = 0;
            try (TraceReader reader = new TraceReader(
                    settings, Math.min(limit, (long) WARMUP_DIVISOR * settings.get(TraceSettings.PREFIX)))) {
                while (reader.next()) {
                    requests++;
                }
            }
            return requests / WARMUP_DIVISOR < LEAST_WARMUP ? 0 : requests / WARMUP_DIVISOR;
        });
    }

    /** Inserts the records that the trace finds before it has written them, whether it starts with its warm-up or after it. */
    @Override
    public Workload loadPhase() {
        return new TraceReplay(this, settings.get(DriverSettings.THREADS), false, sink -> {
            SeenKeys seen = new SeenKeys();
            long warmup = warmupRequests();
            try (TraceReader reader = new TraceReader(settings, limit)) {
                for (long request = 0; reader.next(); request++) {
                    if (seen.needsLoading(reader, request < warmup)) {
                        sink.add(Operation.Kind.INSERT, reader.key(), valueBytes(reader), 0);
                    }
                }
            }
            if (seen.forgot()) {
                warnings.accept(file + " has more keys than the load can remember, so it inserted some records twice,"
                        + " or although the trace writes them first.");
            }
        });
    }

    @Override
    public Workload runPhase(Clock clock, long seed) {
        boolean repeat = settings.get(TraceSettings.REPEAT);
        return new TraceReplay(this, settings.get(DriverSettings.THREADS), speed > 0, sink -> {
            long startNanos = 0;
            long skipped = skipped();
            do {
                startNanos += playOnce(sink, skipped, startNanos);
                skipped = 0;
            } while (repeat);
        });
    }

    @Override
    public boolean reads() {
        return true;
    }

    @Override
    public boolean deletes() {
        return true;
    }

    @Override
    public void warn(Consumer<String> to) {
        List<String> ignored = Stream.of("dataintegrity", "requestdistribution", "readproportion", "fieldlength")
                .filter(settings.asMap()::containsKey)
                .filter(name -> hasSizes || !name.equals("fieldlength"))
                .toList();
        if (!ignored.isEmpty()) {
            to.accept("The trace decides the keys, operations and values, whatever " + String.join(" and ", ignored)
                    + " may say.");
        }
        if (!hasSizes) {
            to.accept(file + " has no column of sizes that is known, so every value has "
                    + settings.describe(WorkloadSettings.FIELD_LENGTH) + " bytes.");
        }
    }

    @Override
    public String summary() {
        return (limit == Long.MAX_VALUE ? "" : String.format(Locale.ROOT, "up to %,d requests of ", limit))
                + "the trace " + file
                + (skipped() == 0 ? "" : String.format(Locale.ROOT, "; without the first %,d", skipped()))
                + (format.equals("twitter") ? "" : "; " + format + " format")
                + (speed == 0 ? "" : "; by timestamp, at speed " + settings.text(TraceSettings.SPEED))
                + (settings.get(TraceSettings.REPEAT) ? "; repeated" : "");
    }

    @Override
    public String table() {
        return names.table();
    }

    @Override
    public List<String> fieldNames() {
        return names.fieldNames().subList(0, 1);
    }

    @Override
    public int minFieldBytes() {
        return (int) Math.min(prefix().minValueBytes(), maxValueBytes);
    }

    @Override
    public List<byte[]> hottestKeys(int wanted) {
        if (settings.get(TraceSettings.LOOKAHEAD)) {
            return prefix().hottestKeys(wanted);
        }
        return new TracePrefix(
                        settings, Math.min(Math.min(limit, warmupRequests()), settings.get(TraceSettings.PREFIX)))
                .hottestKeys(wanted);
    }

    @Override
    public void forEachRequest(long seed, RequestVisitor visitor) {
        try (TraceReader reader = new TraceReader(settings, limit)) {
            while (reader.next()) {
                visitor.visit(
                        reader.kind(), reader.key(), reader.kind() == Operation.Kind.DELETE ? 0 : valueBytes(reader));
            }
        }
    }

    private long skipped() {
        return settings.get(TraceSettings.WARMUP).orElse(0L);
    }

    @Override
    public List<byte[]> sampleKeys() {
        return prefix().sampleKeys();
    }

    private synchronized TracePrefix prefix() {
        if (prefix == null) {
            prefix = new TracePrefix(settings, Math.min(limit, settings.get(TraceSettings.PREFIX)));
        }
        return prefix;
    }

    /** Returns how long the pass lasts by the timestamps, or 0 at full speed. */
    private long playOnce(TraceReplay.Sink sink, long skipped, long startNanos) {
        try (TraceReader reader = new TraceReader(settings, limit);
                TraceReader ahead = speed > 0 ? new TraceReader(settings, limit) : null) {
            reader.skip(skipped);
            if (!reader.next()) {
                throw new BadInputException(settings.describe(TraceSettings.WARMUP) + " leaves no request of " + file);
            }
            TraceTiming times = ahead == null ? null : new TraceTiming(ahead.skip(skipped), speed);
            do {
                int value = reader.kind() == Operation.Kind.UPDATE ? valueBytes(reader) : 0;
                sink.add(reader.kind(), reader.key(), value, times == null ? 0 : startNanos + times.nextNanos());
            } while (reader.next());
            return times == null ? 0 : times.endNanos();
        }
    }

    private int valueBytes(TraceReader reader) {
        if (reader.valueBytes() > maxValueBytes && !cutAValue) {
            cutAValue = true;
            warnings.accept(
                    "Values in " + file + " are cut to " + settings.describe(TraceSettings.MAX_VALUE_BYTES) + ".");
        }
        return (int) Math.min(reader.valueBytes(), maxValueBytes);
    }
}
