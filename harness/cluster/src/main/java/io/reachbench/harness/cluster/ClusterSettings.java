package io.reachbench.harness.cluster;

import io.reachbench.api.Setting;
import io.reachbench.harness.remote.HostPlacement;
import io.reachbench.runtime.cluster.Addresses;
import io.reachbench.text.DeclaredSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The properties that only a cluster file has. */
public final class ClusterSettings {
    static final Setting<String> BINDING =
            Setting.text("binding", "", "The system whose roles these are. compare, sweep and verify do not need it.");
    static final Setting<Optional<Path>> RUN_DIRECTORY = Setting.path(
                    "rundir", "", "Where cluster up keeps logs and its state. Unset: the cluster file's name and .run.")
            .optional();
    static final Setting<Integer> PROCESSES = Setting.integer(
            "processes",
            1,
            1,
            1024,
            "How many processes cluster up starts for one host's roles of one kind. Unset, each replica has its own.");
    static final Setting<Optional<Path>> TOKEN_FILE = Setting.path(
                    "token.file", "", "The cluster's secret, which is made if it is missing. Unset: token in rundir.")
            .optional();
    static final Setting<Integer> METRICS_PORT = Setting.integer(
            "metrics.port",
            0,
            0,
            65_535,
            "The first of the TCP ports at which the roles serve /metrics and /health. 0 is none.");

    public static final List<Setting<?>> ALL = Stream.of(
                    DeclaredSettings.in(ClusterSettings.class), Addresses.SETTINGS, HostPlacement.SETTINGS)
            .flatMap(List::stream)
            .toList();

    private ClusterSettings() {}
}
