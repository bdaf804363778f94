package io.reachbench.harness.config;

import io.reachbench.api.Setting;
import io.reachbench.text.DeclaredSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The properties of comparisons and of status lines. */
public final class HarnessSettings {
    public static final Setting<Optional<Duration>> CAPPED_DURATION = Setting.duration(
                    "capped.duration",
                    "10s",
                    "10ms",
                    "24h",
                    "How long a capped run is measured. Unset: maxexecutiontime, or else 10s, and 4s in a compare of the default modes.")
            .optional();
    public static final Setting<Duration> CAPPED_SETTLE = Setting.duration(
            "capped.settle", "2s", "0", "24h", "How long compare lets a capped run's queues settle before measuring.");
    public static final Setting<Duration> CAPPED_PROBE = Setting.duration(
            "capped.probe", "1s", "10ms", "1h", "How long compare tries each binding when it chooses server.rate.");
    public static final Setting<Integer> CAPPED_WINDOW = Setting.integer(
            "capped.window", 12, 1, 4096, "Outstanding operations per server in capped runs, unless window is set.");
    public static final Setting<Integer> STATUS_SECONDS =
            Setting.integer("status.interval", 10, 1, 86_400, "Seconds between the status lines of -s.");
    public static final Setting<Boolean> STATUS =
            Setting.flag("status", "false", "Print status lines. -s sets it too.");
    public static final Setting<String> LABEL = Setting.text("label", "", "What starts a status line. -l sets it too.");

    public static final Setting<Long> HIT_INTERVAL = Setting.count(
            "hitratio.interval",
            0,
            0,
            1_000_000_000_000L,
            "Record the hit ratio of every so many operations. 0 is off.");

    public static final Setting<String> DB = Setting.text("db", "", "The class of a YCSB binding. -db sets it too.");
    public static final Setting<Boolean> TRANSACTIONS = Setting.flag(
            "dotransactions", "true", "For YCSB's bindings: true in run, false in load, whatever is given.");

    public static final List<Setting<?>> ALL = DeclaredSettings.in(HarnessSettings.class);

    private HarnessSettings() {}
}
