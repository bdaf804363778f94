package io.reachbench.bindings.redis;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Binding;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.bindings.tcp.ServerAddress;
import io.reachbench.bindings.tcp.ServerLoads;
import io.reachbench.bindings.tcp.TcpConnection;
import io.reachbench.bindings.tcp.TcpDeployment;
import io.reachbench.bindings.tcp.TcpLoop;
import io.reachbench.bindings.tcp.TcpOptions;
import io.reachbench.bindings.tcp.TlsSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Redis server or cluster that the user has started. */
public final class RedisBinding implements Binding {
    private static final Setting<String> HOST = Setting.of(
            "redis.host",
            "a host's name or address, without a port",
            "127.0.0.1",
            "The server, or any node of a cluster.",
            RedisBinding::host);
    private static final Setting<Integer> PORT =
            Setting.integer("redis.port", 6379, 1, ServerAddress.MAX_PORT, "Its port.");
    private static final Setting<String> USER =
            Setting.text("redis.username", "", "The ACL user. Unset, the default user.");
    private static final Setting<String> PASSWORD =
            Setting.text("redis.password", "", "The password, if the server needs one.");
    private static final Setting<Boolean> CLUSTER = Setting.flag(
            "redis.cluster", "false", "Whether it is a Redis Cluster, whose other nodes are then asked of it.");
    private static final Setting<Integer> TIMEOUT = Setting.integer(
            "redis.timeout",
            10_000,
            0,
            Integer.MAX_VALUE,
            "Milliseconds for which a server may be silent before the run fails. 0 is for ever.");
    private static final TlsSettings TLS = TlsSettings.of("redis");

    /** What {@code INFO} says that bears on the figures. */
    private static final Pattern FACTS =
            Pattern.compile("(?m)^(redis_version|aof_enabled|maxmemory|maxmemory_policy|io_threads_active):(\\S+)");

    @Override
    public String name() {
        return "redis";
    }

    @Override
    public String summary() {
        return "A running Redis or Redis Cluster, with pipelined commands.";
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(Stream.of(HOST, PORT, USER, PASSWORD, CLUSTER, TIMEOUT), TLS.all().stream())
                .toList();
    }

    @Override
    public void check(Settings settings, Dataset dataset) {
        var unused = TLS.read(settings);
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        TcpOptions options = new TcpOptions(name(), TLS.read(settings), settings.get(TIMEOUT), TIMEOUT.name());
        RedisConnection.Login login = new RedisConnection.Login(settings.get(USER), settings.get(PASSWORD));
        ServerAddress first = new ServerAddress(settings.get(HOST), settings.get(PORT));
        boolean cluster = settings.get(CLUSTER);
        AtomicReference<RedisSlots> slots = new AtomicReference<>(new RedisSlots(first));
        Map<String, String> facts = new TreeMap<>();
        try (TcpLoop loop = new TcpLoop(options)) {
            RedisConnection server = RedisConnection.open(loop, first, login, new LongAdder());
            server.send((from, reply) -> facts.putAll(factsIn(reply)), "INFO");
            if (cluster) {
                server.send((from, reply) -> slots.set(slotsIn(from, reply)), "CLUSTER", "SLOTS");
            }
            loop.awaitReplies();
        }
        RedisSlots found = Objects.requireNonNull(slots.get());
        ServerLoads loads = new ServerLoads(found.servers());
        facts.put(
                "servers", found.servers().stream().map(ServerAddress::toString).collect(Collectors.joining(", ")));
        RedisSession.Config config = new RedisSession.Config(options, login, found, cluster, loads);
        return new TcpDeployment(window -> new RedisSession(config, window), loads, facts, () -> {});
    }

    @Override
    public void erase(Settings settings) {
        throw new BadInputException(
                "ReachBench never erases a Redis, which may hold other data. Empty it with redis-cli");
    }

    /** None for a user who may not ask. */
    private static Map<String, String> factsIn(RedisReply info) {
        return info.error() != null
                ? Map.of()
                : Map.of(
                        "store",
                        FACTS.matcher(info.string(0))
                                .results()
                                .map(line -> line.group(1) + "=" + TcpConnection.quoted(line.group(2)))
                                .collect(Collectors.joining(" ")));
    }

    private static RedisSlots slotsIn(RedisConnection from, RedisReply reply) {
        String error = reply.error();
        if (error != null) {
            from.fail("redis.cluster=true, but " + from.name() + " answered " + TcpConnection.quoted(error));
            return new RedisSlots(from.address());
        }
        return RedisSlots.read(reply, from.address());
    }

    private static String host(String text) {
        if (!text.matches("[^\\s:/@\\[\\]]+|[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,8}(%\\w+)?")) {
            throw new IllegalArgumentException("the port is redis.port");
        }
        return text;
    }
}
