package io.reachbench.bindings.redis;

import io.reachbench.api.Bytes;
import io.reachbench.api.Status;
import io.reachbench.bindings.tcp.ServerAddress;
import io.reachbench.bindings.tcp.TcpConnection;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A connection to each server, and which of them a key's command goes to. It follows a cluster's redirections. */
final class RedisRouter {
    /** A slot in migration takes two. More mean that the nodes disagree. */
    private static final int MAX_REDIRECTIONS = 16;

    /** Redis Cluster is made for no more. */
    private static final int MAX_NODES = 1000;

    private static final Pattern REDIRECTION = Pattern.compile("(MOVED|ASK) \\d+ (\\S*):(\\d{1,5})");

    /** A command on one key, which can be sent again to another server. */
    abstract class Command implements RedisConnection.Listener {
        private int redirections;

        abstract Bytes key();

        abstract void writeTo(RedisConnection server);

        abstract void onAnswer(RedisConnection from, RedisReply reply);

        abstract void onRefusal(Status status, String why);

        final void send() {
            redirections = 0;
            writeTo(bySlot[bySlot.length == 1 ? 0 : RedisSlots.of(key())]);
        }

        @Override
        public final void onReply(RedisConnection from, RedisReply reply) {
            String error = reply.error();
            if (error == null) {
                onAnswer(from, reply);
                return;
            }
            Matcher redirection = REDIRECTION.matcher(error);
            if (!redirection.matches()) {
                onRefusal(statusOf(error), from.name() + " answered " + TcpConnection.quoted(error));
            } else if (bySlot.length == 1) {
                from.fail(from.name() + " is a node of a Redis Cluster. Add -p redis.cluster=true");
            } else if (++redirections > MAX_REDIRECTIONS || connections.size() > MAX_NODES) {
                onRefusal(
                        Status.SERVICE_UNAVAILABLE,
                        "the cluster redirected a command more than " + MAX_REDIRECTIONS + " times");
            } else {
                redirects.incrementAndGet();
                RedisConnection owner = connection(
                        RedisSlots.named(redirection.group(2), Integer.parseInt(redirection.group(3)), from.address()));
                if (redirection.group(1).equals("ASK")) {
                    owner.send((server, ignored) -> {}, "ASKING");
                } else {
                    bySlot[RedisSlots.of(key())] = owner;
                }
                writeTo(owner);
            }
        }
    }

    private final Function<ServerAddress, RedisConnection> opener;
    private final Map<ServerAddress, RedisConnection> connections = new HashMap<>();
    private final RedisConnection[] bySlot;
    private final AtomicLong redirects;

    RedisRouter(
            RedisSlots slots, boolean cluster, AtomicLong redirects, Function<ServerAddress, RedisConnection> opener) {
        this.opener = opener;
        this.redirects = redirects;
        bySlot = new RedisConnection[cluster ? RedisSlots.COUNT : 1];
        Arrays.setAll(bySlot, slot -> connection(slots.owner(slot)));
    }

    private RedisConnection connection(ServerAddress address) {
        return connections.computeIfAbsent(address, opener);
    }

    private static Status statusOf(String error) {
        return switch (error.split(" ", 2)[0]) {
            case "NOPERM", "NOAUTH", "READONLY" -> Status.FORBIDDEN;
            case "OOM", "LOADING", "BUSY", "CLUSTERDOWN", "MASTERDOWN", "MISCONF", "NOREPLICAS" ->
                Status.SERVICE_UNAVAILABLE;
            default -> Status.ERROR;
        };
    }
}
