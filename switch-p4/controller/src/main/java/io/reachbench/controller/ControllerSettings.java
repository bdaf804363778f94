package io.reachbench.controller;

import io.reachbench.api.Setting;
import io.reachbench.protocol.rack.Packet;
import java.time.Duration;
import java.util.List;

/** The properties of the controller. */
public final class ControllerSettings {
    public static final Setting<Duration> SNAPSHOT_PERIOD = Setting.duration(
            "snapshot.period",
            "10s",
            "0",
            "24h",
            "Time between snapshots, each of which writes the dirty slots back. 0 takes one only when it is needed.");
    public static final Setting<Duration> LEASE = Setting.duration(
            "client.lease",
            "2s",
            "200ms",
            "1h",
            "A client that is silent for this long counts as dead: its lanes are freed and recovery does not wait for it.");
    public static final Setting<Duration> PROBE_PERIOD = Setting.duration(
            "switch.probe", "10ms", "5ms", "1s", "How often the controller asks whether the switch has restarted.");
    public static final Setting<Duration> SUSPECT = Setting.duration(
            "switch.suspect",
            "1s",
            "10ms",
            "1h",
            "In a cluster, recovery begins when the switch has been silent for this long, without waiting for its restart.");

    public static final Setting<Integer> KEY_BYTES = Setting.integer(
            "cache.keybytes",
            Packet.MAX_KEY_BYTES,
            1,
            Packet.MAX_KEY_BYTES,
            "Longer keys are not cached. The hardware designs match 16 bytes, and ours match a digest of any key.");

    public static final List<Setting<?>> ALL = List.of(SNAPSHOT_PERIOD, LEASE, PROBE_PERIOD, SUSPECT);

    private ControllerSettings() {}
}
