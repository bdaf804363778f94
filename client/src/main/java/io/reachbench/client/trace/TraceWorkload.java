package io.reachbench.client.trace;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A trace as a workload. A record is one field, whose length is the request's value size. */
public final class TraceWorkload implements WorkloadSource {
    private final Settings settings;
    private final Path file;
    private final Dataset names;
    private final long limit;
    private final double speed;
    private final long maxValueBytes;
    private final Consumer<String> warnings;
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
        try (TraceReader reader = new TraceReader(file, 1)) {
            if (!reader.next()) {
                throw new BadInputException(file + ": the trace holds no requests");
            }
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
        return deciding.stream().collect(Collectors.toMap(Setting::name, settings::text));
    }

    /** Inserts the records that the trace finds before it has written them. */
    @Override
    public Workload loadPhase() {
        return new TraceReplay(this, settings.get(DriverSettings.THREADS), false, sink -> {
            SeenKeys seen = new SeenKeys();
            Predicate<Bytes> isNew = seen::add;
            try (TraceReader reader = new TraceReader(file, limit)) {
                while (reader.nextPreexisting(isNew)) {
                    sink.add(Operation.Kind.INSERT, reader.key(), valueBytes(reader), 0);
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
            do {
                startNanos += playOnce(sink, startNanos);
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
                .toList();
        if (!ignored.isEmpty()) {
            to.accept("The trace decides the keys, operations and values, whatever " + String.join(" and ", ignored)
                    + " may say.");
        }
    }

    @Override
    public String summary() {
        return (limit == Long.MAX_VALUE ? "" : String.format(Locale.ROOT, "up to %,d requests of ", limit))
                + "the trace " + file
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
        return prefix().hottestKeys(wanted);
    }

    @Override
    public List<byte[]> sampleKeys() {
        return prefix().sampleKeys();
    }

    private synchronized TracePrefix prefix() {
        if (prefix == null) {
            prefix = new TracePrefix(file, Math.min(limit, settings.get(TraceSettings.PREFIX)));
        }
        return prefix;
    }

    /** Returns how long the pass lasts by the timestamps, or 0 at full speed. */
    private long playOnce(TraceReplay.Sink sink, long startNanos) {
        try (TraceReader reader = new TraceReader(file, limit);
                TraceTiming times = speed > 0 ? new TraceTiming(new TraceReader(file, limit), speed) : null) {
            while (reader.next()) {
                int value = reader.kind() == Operation.Kind.UPDATE ? valueBytes(reader) : 0;
                sink.add(reader.kind(), reader.key(), value, times == null ? 0 : startNanos + times.nextNanos());
            }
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
