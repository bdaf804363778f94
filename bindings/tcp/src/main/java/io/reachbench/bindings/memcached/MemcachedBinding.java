package io.reachbench.bindings.memcached;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.bindings.tcp.ServerAddress;
import io.reachbench.bindings.tcp.ServerLoads;
import io.reachbench.bindings.tcp.TcpDeployment;
import io.reachbench.bindings.tcp.TcpOptions;
import io.reachbench.bindings.tcp.TlsSettings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** memcached servers that the user has started. */
public final class MemcachedBinding implements Binding {
    private static final int DEFAULT_PORT = 11_211;
    private static final int MAX_SERVERS = 1024;

    private static final Setting<List<ServerAddress>> HOSTS = Setting.of(
            "memcached.hosts",
            "up to " + MAX_SERVERS + " of HOST or HOST:PORT, joined by commas",
            "127.0.0.1",
            "The servers. Their order decides which one holds a key. The port is " + DEFAULT_PORT + " unless given.",
            MemcachedBinding::hosts);
    private static final Setting<String> USER =
            Setting.text("memcached.username", "", "The SASL user, if the servers need one.");
    private static final Setting<String> PASSWORD = Setting.text("memcached.password", "", "That user's password.");
    private static final Setting<Integer> EXPIRY = Setting.integer(
            "memcached.objectExpirationTime",
            0,
            0,
            Integer.MAX_VALUE,
            "Seconds for which a record lives, or above 30 days a Unix time. 0 is for ever.");
    private static final Setting<Integer> TIMEOUT = Setting.integer(
            "memcached.opTimeoutMillis",
            10_000,
            0,
            Integer.MAX_VALUE,
            "Milliseconds for which a server may be silent before the run fails. 0 is for ever.");
    private static final TlsSettings TLS = TlsSettings.of("memcached");

    @Override
    public String name() {
        return "memcached";
    }

    @Override
    public String summary() {
        return "Running memcached servers, with pipelined requests. It has no scans.";
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(Stream.of(HOSTS, USER, PASSWORD, EXPIRY, TIMEOUT), TLS.all().stream())
                .toList();
    }

    @Override
    public void check(Settings settings, Dataset dataset) {
        var unused = config(settings, dataset);
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        MemcachedSession.Config config = config(settings, dataset);
        ServerLoads loads = new ServerLoads(config.servers());
        List<Map<String, String>> before = statistics(config, loads);
        String store = Stream.of("version", "threads", "limit_maxbytes")
                .map(name -> name + "=" + before.get(0).getOrDefault(name, "unknown"))
                .collect(Collectors.joining(" "));
        return new TcpDeployment(
                window -> new MemcachedSession(config, loads, window),
                loads,
                Map.of("store", store),
                () -> warnOfEvictions(config, loads, before, warnings));
    }

    /** A full memcached drops old records and acknowledges the new ones, so a load would seem whole. */
    private static void warnOfEvictions(
            MemcachedSession.Config config,
            ServerLoads loads,
            List<Map<String, String>> before,
            Consumer<String> warnings) {
        try {
            long evicted = evictions(statistics(config, loads)) - evictions(before);
            if (evicted > 0) {
                warnings.accept(String.format(
                        Locale.ROOT,
                        "memcached evicted %,d items to make room, so reads may miss. Start it with a larger -m.",
                        evicted));
            }
        } catch (RunFailedException gone) {
            // If that mattered to the run, the run has said so.
        }
    }

    @Override
    public void erase(Settings settings) {
        throw new BadInputException(
                "ReachBench never erases a memcached, which may hold other data. Restart it, or send it flush_all");
    }

    private MemcachedSession.Config config(Settings settings, Dataset dataset) {
        String user = settings.get(USER);
        if (user.isEmpty() != settings.get(PASSWORD).isEmpty()) {
            throw new BadInputException(USER.name() + " and " + PASSWORD.name() + " go together");
        }
        return new MemcachedSession.Config(
                new TcpOptions(name(), TLS.read(settings), settings.get(TIMEOUT), TIMEOUT.name()),
                settings.get(HOSTS),
                Bytes.of(user.isEmpty() ? "" : "\0" + user + "\0" + settings.get(PASSWORD)),
                settings.get(EXPIRY),
                dataset.fieldNames());
    }

    private static List<Map<String, String>> statistics(MemcachedSession.Config config, ServerLoads loads) {
        try (MemcachedSession session = new MemcachedSession(config, loads, 1)) {
            return session.statistics();
        }
    }

    private static long evictions(List<Map<String, String>> statistics) {
        return statistics.stream()
                .map(own -> own.getOrDefault("evictions", ""))
                .filter(count -> count.matches("\\d{1,15}"))
                .mapToLong(Long::parseLong)
                .sum();
    }

    private static List<ServerAddress> hosts(String text) {
        List<ServerAddress> hosts = Stream.of(text.split(",", -1))
                .map(each -> ServerAddress.parse(each, DEFAULT_PORT))
                .toList();
        if (hosts.size() > MAX_SERVERS || Set.copyOf(hosts).size() < hosts.size()) {
            throw new IllegalArgumentException("there are too many, or one is given twice");
        }
        return hosts;
    }
}
