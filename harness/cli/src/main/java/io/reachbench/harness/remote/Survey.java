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
public final class Survey {
    /** A comparison starts many clusters on the same hosts, and each question starts a JVM. */
    private static final Map<List<Object>, Build> KNOWN = new ConcurrentHashMap<>();

    private Survey() {}

    /** Each host's build, by its name. Throws for the first that is wrong, and names it. */
    public static Map<String, Build> of(Collection<Computer> hosts, BooleanSupplier stop) {
        Map<Computer, Errand> asked = new ConcurrentHashMap<>();
        List<Computer> unknown =
                hosts.stream().distinct().filter(host -> !hasAnswered(host)).toList();
        try {
            Logins.forEach(unknown, host -> asked.put(host, new Errand(host, List.of("host", "describe"))), stop);
            unknown.forEach(host -> {
                Build build = Objects.requireNonNull(asked.get(host)).await(stop).stream()
                        .flatMap(line -> Json.read(line, Build.class).stream())
                        .findFirst()
                        .orElseThrow(() -> new RunFailedException("the launcher of " + host
                                + " ran nothing. It must pass its standard input on, as ssh and kubectl exec -i do"));
                build.requireOurs(host);
                KNOWN.put(keyOf(host), build);
            });
        } finally {
            asked.values().forEach(Errand::abandon);
        }
        Map<String, Build> builds = new TreeMap<>();
        hosts.forEach(host -> builds.put(host.name(), Objects.requireNonNull(KNOWN.get(keyOf(host)))));
        return builds;
    }

    /** Whether anything can have been started there. */
    public static boolean hasAnswered(Computer host) {
        return KNOWN.containsKey(keyOf(host));
    }

    private static List<Object> keyOf(Computer host) {
        return List.of(host.name(), host.launcher(), host.home(), host.cores());
    }
}
