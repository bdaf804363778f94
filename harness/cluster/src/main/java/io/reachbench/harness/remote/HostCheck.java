package io.reachbench.harness.remote;

import io.reachbench.api.RunFailedException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Asks hosts, before anything is started on them, whether they can be reached and have this release. */
public final class HostCheck {
    /** A comparison starts many clusters on the same hosts, and each question starts a JVM. */
    private static final Map<List<Object>, RemoteBuild> KNOWN = new ConcurrentHashMap<>();

    private HostCheck() {}

    /** Each host's build, by its name. Throws for the first that is wrong, and names it. */
    public static Map<String, RemoteBuild> of(Collection<RemoteHost> hosts, BooleanSupplier stop) {
        Map<RemoteHost, RemoteCommand> asked = new ConcurrentHashMap<>();
        List<RemoteHost> unknown =
                hosts.stream().distinct().filter(host -> !hasAnswered(host)).toList();
        try {
            Logins.forEach(
                    unknown, host -> asked.put(host, new RemoteCommand(host, List.of("host", "describe"))), stop);
            unknown.forEach(host -> {
                RemoteBuild build = Objects.requireNonNull(asked.get(host)).await(stop).stream()
                        .flatMap(line -> RemoteJson.read(line, RemoteBuild.class).stream())
                        .findFirst()
                        .orElseThrow(() -> new RunFailedException("the launcher of " + host
                                + " ran nothing. It must pass its standard input on, as ssh and kubectl exec -i do"));
                build.requireOurs(host);
                KNOWN.put(keyOf(host), build);
            });
        } finally {
            asked.values().forEach(RemoteCommand::close);
        }
        Map<String, RemoteBuild> builds = new TreeMap<>();
        hosts.forEach(host -> builds.put(host.name(), Objects.requireNonNull(KNOWN.get(keyOf(host)))));
        return builds;
    }

    /** Whether anything can have been started there. */
    public static boolean hasAnswered(RemoteHost host) {
        return KNOWN.containsKey(keyOf(host));
    }

    private static List<Object> keyOf(RemoteHost host) {
        return List.of(host.name(), host.launcher(), host.home(), host.cores());
    }
}
