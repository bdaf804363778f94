package io.reachbench.client.request;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The properties of the UDP client. */
public final class ClientSettings {
    /** Which writes a scan behind a write-back cache sees. */
    public enum ScanConsistency {
        LATEST,
        SNAPSHOT
    }

    public static final Setting<Duration> TIMEOUT = Setting.duration(
            "timeout", "5s", "1us", "1h", "How long a request waits for its reply before it is resent.");
    public static final Setting<Integer> RETRIES = Setting.integer(
            "retries",
            3,
            0,
            1_000_000,
            "Resends of a request. After the last, a read times out and a write is unknown.");
    static final Setting<Boolean> FILTER = Setting.flag(
                    "response.filter",
                    "on",
                    "Drop replies to earlier requests. When off, a late reply is taken for the current request's.")
            .unsafeWhen(false);

    public static final Setting<ScanConsistency> SCANS = Setting.choice(
                    "scan.consistency",
                    ScanConsistency.LATEST,
                    "latest: a scan sees every write acknowledged before it began. snapshot: it reads the servers alone, as in the"
                            + " FarReach paper, and may miss writes since the last snapshot.")
            .unsafeWhen(ScanConsistency.SNAPSHOT);

    public static final Setting<Optional<Path>> DIRECTORY = Setting.path(
                    "client.dir",
                    "",
                    "Where a client keeps the writes that only the switch has, for a replay if both die. Unless set, clients in datadir.")
            .optional();
    public static final Setting<Boolean> DISCARD = Setting.flag(
                    "client.discard",
                    "false",
                    "Start a local rack although a dead client's records are out of reach, and give up the writes among them.")
            .unsafeWhen(true);

    /** For the clients of a switch, besides {@link #ALL}. */
    public static final List<Setting<?>> RACK = List.of(SCANS, DIRECTORY, DISCARD);

    public static final List<Setting<?>> ALL = List.of(TIMEOUT, RETRIES, FILTER);

    private static final Duration MAX_TOTAL_TIMEOUT = Duration.ofHours(24);

    private static final Duration MIN_STALL_LIMIT = Duration.ofSeconds(10);

    private ClientSettings() {}

    /** How long to wait for roles that make no progress. */
    public static Duration stallLimit(Settings settings) {
        return Collections.max(List.of(totalTimeout(settings), MIN_STALL_LIMIT));
    }

    /** How long a request waits in all, over its retries. */
    public static Duration totalTimeout(Settings settings) {
        Duration total = settings.get(TIMEOUT).multipliedBy(settings.get(RETRIES) + 1L);
        return total.compareTo(MAX_TOTAL_TIMEOUT) < 0 ? total : MAX_TOTAL_TIMEOUT;
    }
}
