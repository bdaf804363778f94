package io.reachbench.client.udp;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.time.Duration;
import java.util.List;

/** The properties of the UDP client. */
public final class ClientSettings {
    public static final Setting<Duration> TIMEOUT = Setting.duration(
            "timeout", "5s", "1us", "1h", "How long a request waits for its reply before it is resent.");
    public static final Setting<Integer> RETRIES = Setting.integer(
            "retries",
            3,
            0,
            1_000_000,
            "Resends of a request. After the last, a read times out and a write is unknown.");
    public static final Setting<Boolean> FILTER = Setting.flag(
                    "response.filter",
                    "on",
                    "Drop replies to earlier requests. When off, a late reply is taken for the current request's.")
            .unsafeWhen(false);

    public static final List<Setting<?>> ALL = List.of(TIMEOUT, RETRIES, FILTER);

    private static final Duration MAX_PATIENCE = Duration.ofHours(24);

    private static final Duration MIN_STALL_LIMIT = Duration.ofSeconds(10);

    private ClientSettings() {}

    /** How long to wait for roles that are getting nowhere. */
    public static Duration stallLimit(Settings settings) {
        Duration patience = patience(settings);
        return patience.compareTo(MIN_STALL_LIMIT) > 0 ? patience : MIN_STALL_LIMIT;
    }

    /** How long a request waits in all, over its retries. */
    public static Duration patience(Settings settings) {
        Duration total = settings.get(TIMEOUT).multipliedBy(settings.get(RETRIES) + 1L);
        return total.compareTo(MAX_PATIENCE) < 0 ? total : MAX_PATIENCE;
    }
}
