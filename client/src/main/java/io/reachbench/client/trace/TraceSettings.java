package io.reachbench.client.trace;

import io.reachbench.api.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The properties of trace replay. */
public final class TraceSettings {
    public static final Setting<Optional<Path>> FILE = Setting.path(
                    "trace", "", "A cache trace in Twitter's format, plain, gzip or zstd, to replay as the workload.")
            .optional();
    public static final Setting<Boolean> REPEAT =
            Setting.flag("trace.repeat", "false", "Whether a run starts the trace again when it reaches the end.");
    public static final Setting<Double> SPEED = Setting.decimal(
            "trace.speed", 0, 0, 1e9, "Follow the timestamps, this many times as fast. 0 is full speed.");
    static final Setting<Integer> PREFIX = Setting.integer(
            "trace.prefix", 1_000_000, 1, 100_000_000, "Requests read to choose preloaded keys and range boundaries.");
    static final Setting<Long> MAX_VALUE_BYTES =
            Setting.size("trace.maxvaluebytes", "1MB", "0", "16MB", "Longer values are cut to this, with a warning.");

    public static final List<Setting<?>> ALL = List.of(FILE, SPEED, REPEAT, PREFIX, MAX_VALUE_BYTES);

    private TraceSettings() {}
}
