package io.reachbench.controller;

import io.reachbench.api.Setting;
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

    public static final List<Setting<?>> ALL = List.of(SNAPSHOT_PERIOD, LEASE);

    private ControllerSettings() {}
}
