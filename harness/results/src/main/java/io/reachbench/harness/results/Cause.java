package io.reachbench.harness.results;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What can limit a run. */
public enum Cause {
    PAUSED(true),
    ELECTION(false),
    TIMEOUT_TOO_SHORT(false),
    SOCKET_OVERFLOW(false),
    PACKET_LOSS(false),
    NO_ANSWERS(false),
    TOO_SHORT(true),
    TARGET(false),
    SERVER_CAP(false),
    HOT_PARTITION(false),
    WRITE_STALL(false),
    WAL(false),
    RAFT_LOG(false),
    REPLICATION_CPU(false),
    OTHER_PROCESSES(true),
    TOO_MANY_THREADS(true),
    ENGINE_THREADS(false),
    GARBAGE_COLLECTION(true),
    READ_BEFORE_WRITE(false),
    SMALL_WINDOW(true),
    JIT(true),
    MACHINE_CPU(true),
    CLIENT_CPU(true),
    EMBEDDED_CPU(false),
    SWITCH_CPU(true),
    SERVER_CPU(false),
    SHARED_SERVER_THREAD(true),
    ROUND_TRIP(false),
    ROTATION_UNSATURATED(true),
    SLOWDOWN(false),
    FAULT(false),
    SERVER_LINK(false),
    @JsonEnumDefaultValue
    UNKNOWN(false);

    private final boolean harness;

    Cause(boolean harness) {
        this.harness = harness;
    }

    /** Whether the limit lies in the harness or the machine under it, and not in the system under test. */
    public boolean inHarness() {
        return harness;
    }

    /** Its name in the output and in {@code results.json}. */
    @JsonValue
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
