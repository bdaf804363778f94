package io.reachbench.bindings.redis;

import io.reachbench.api.Operation;
import io.reachbench.api.Session;
import io.reachbench.bindings.tcp.ServerLoads;
import io.reachbench.bindings.tcp.TcpLoop;
import io.reachbench.bindings.tcp.TcpOptions;
import io.reachbench.metrics.Metrics;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** One client thread's connections. */
final class RedisSession implements Session {
    record Config(
            TcpOptions options, RedisConnection.Login login, RedisSlots slots, boolean cluster, ServerLoads loads) {}

    private final TcpLoop loop;
    private final List<RedisRouter> routers = new ArrayList<>();
    private final Deque<RedisExchange> idle = new ArrayDeque<>();
    private final AtomicLong redirects = new AtomicLong();
    private final int window;
    private int exchanges;

    /** Returns once every server has taken the login. */
    RedisSession(Config config, int window) {
        this.window = window;
        loop = new TcpLoop(config.options());
        try {
            for (int left = TcpOptions.connections(
                            window, config.slots().servers().size());
                    left > 0;
                    left--) {
                routers.add(new RedisRouter(
                        config.slots(),
                        config.cluster(),
                        redirects,
                        address -> RedisConnection.open(
                                loop, address, config.login(), config.loads().of(address))));
            }
            loop.awaitReplies();
        } catch (RuntimeException e) {
            loop.close();
            throw e;
        }
    }

    @Override
    public void submit(Operation operation) {
        if (idle.isEmpty()) {
            idle.push(new RedisExchange(
                    routers.get(exchanges++ % window * routers.size() / window), operation, idle::push));
        }
        idle.pop().start(operation);
    }

    @Override
    public void poll(long maxWaitNanos) {
        loop.poll(maxWaitNanos);
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of(Metrics.REDIRECTS.name(), redirects.get());
    }

    @Override
    public void close() {
        loop.close();
    }
}
