package io.reachbench.client.trace;

import io.reachbench.api.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The properties of trace replay. */
public final class TraceSettings {
    public static final Setting<Optional<Path>> FILE = Setting.path(
                    "trace", "", "A trace of requests, plain or compressed, to replay as the workload.")
            .optional();
    static final Setting<String> FORMAT = Setting.text(
            "trace.format",
            "",
            "twitter, meta, oraclegeneral, csv or a plug-in's name. Unset: the header or the file's name decides.");
    public static final Setting<Optional<Long>> WARMUP = Setting.count(
                    "trace.warmup",
                    0,
                    0,
                    Long.MAX_VALUE,
                    "The first requests, which choose the preloaded keys and are not replayed. Unset: with a preloaded cache a quarter, up to trace.prefix, and else none.")
            .optional();
    public static final Setting<Boolean> LOOKAHEAD = Setting.flag(
            "trace.lookahead",
            "false",
            "Preload the cache from the requests that will be measured. The result is marked.");
    public static final Setting<Boolean> REPEAT =
            Setting.flag("trace.repeat", "false", "Whether a run starts the trace again when it reaches the end.");
    public static final Setting<Double> SPEED = Setting.decimal(
            "trace.speed", 0, 0, 1e9, "Follow the timestamps, this many times as fast. 0 is full speed.");
    static final Setting<Integer> PREFIX = Setting.integer(
            "trace.prefix", 1_000_000, 1, 100_000_000, "Requests read to choose preloaded keys and range boundaries.");
    static final Setting<Long> MAX_VALUE_BYTES =
            Setting.size("trace.maxvaluebytes", "1MB", "0", "16MB", "Longer values are cut to this, with a warning.");

    public static final List<Setting<?>> ALL =
            List.of(FILE, FORMAT, WARMUP, LOOKAHEAD, SPEED, REPEAT, PREFIX, MAX_VALUE_BYTES);

    private TraceSettings() {}
}
