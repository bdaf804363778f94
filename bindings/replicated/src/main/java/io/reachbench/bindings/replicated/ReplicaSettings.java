package io.reachbench.bindings.replicated;

import io.reachbench.api.Setting;
import java.time.Duration;

/** The properties of the replicated bindings. */
final class ReplicaSettings {
    /** The values of {@link #READ}. */
    enum Read {
        LOG,
        READINDEX
    }

    static final Setting<Read> READ = Setting.choice(
            "raft.read",
            Read.LOG,
            "log commits each read like a write. readindex has the leader confirm its term, once for many reads.");
    static final Setting<Integer> GROUPS = Setting.integer(
            "morphling.groups",
            6,
            1,
            48,
            "Raft groups that share the keys. A multiple of 6 spreads their leaders evenly.");
    static final Setting<Boolean> PROBES = Setting.flag(
                    "morphling.probes",
                    "on",
                    "Confirm each read with another replica. When off, a deposed leader's stale answer is accepted.")
            .unsafeWhen(false);
    static final Setting<Boolean> SYNC = Setting.flag(
                    "raft.sync",
                    "on",
                    "Force the Raft log to disk before acknowledging. When off, a power loss can lose writes.")
            .unsafeWhen(false);
    static final Setting<Long> LOG_SIZE = Setting.size(
            "raft.logsize",
            "128MB",
            "64KB",
            "1TB",
            "A group's log is cut, after a snapshot, when it has grown by this much and by the last snapshot's size.");
    static final Setting<Duration> ELECTION = Setting.duration(
            "raft.election",
            "300ms",
            "50ms",
            "1h",
            "A follower stands for election after a silence of once to twice this. A leader steps down after twice.");
    static final Setting<Duration> FAILOVER = Setting.duration(
            "raft.failover", "250ms", "5ms", "1h", "How long a client waits for a leader before it asks who leads.");

    private ReplicaSettings() {}
}
