package io.reachbench.harness;

import io.reachbench.api.Bytes;
import io.reachbench.api.Dataset;
import io.reachbench.api.Deployment;
import io.reachbench.api.Operation;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.runtime.TopologyBinding;
import io.reachbench.runtime.topology.ClientRole;
import io.reachbench.runtime.topology.DeclaredRole;
import io.reachbench.runtime.topology.ServerStorage;
import io.reachbench.runtime.topology.Topology;
import io.reachbench.server.ServerSettings;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A binding for one client thread: servers that are queues and remember only keys, behind a cache of hot keys. */
public final class ModelRack implements TopologyBinding {
    private static final Setting<Boolean> FAILING = Setting.flag("model.failing", "false", "Fail every request.");

    /** The settings of each deployment so far. */
    public final List<Settings> deployed = new ArrayList<>();

    public final AtomicLong submitted = new AtomicLong();
    public int open;

    private final String name;
    private final int cachedKeys;
    private final Map<Path, Set<String>> stored = new ConcurrentHashMap<>();

    private record Reply(long dueAt, Operation operation, Status status) {}

    private record Server(String kind, int index, AtomicLong served) implements Role {
        @Override
        public Map<String, Long> counters() {
            return Map.of(REQUESTS, served.get());
        }
    }

    public ModelRack(String name, int cachedKeys) {
        this.name = name;
        this.cachedKeys = cachedKeys;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String summary() {
        return "A model.";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(
                ServerSettings.SERVERS, ServerSettings.DATADIR, ServerSettings.RATE, ServerSettings.WAL, FAILING);
    }

    /** Only its partitioning is declared, since it deploys itself. */
    @Override
    public Topology topology(Settings settings, Dataset dataset) {
        return new Topology() {
            @Override
            public Settings settings() {
                return settings;
            }

            @Override
            public ServerStorage storage() {
                return new ServerStorage(settings, dataset);
            }

            @Override
            public List<DeclaredRole> roles() {
                return List.of();
            }

            @Override
            public ClientRole client() {
                throw new UnsupportedOperationException();
            }

            @Override
            public ToIntFunction<Bytes> serverOfKey() {
                int servers = settings.get(ServerSettings.SERVERS);
                return key -> Math.floorMod(key.toString().hashCode(), servers);
            }
        };
    }

    @Override
    public List<Setting<?>> clientSettings() {
        return List.of();
    }

    @Override
    public void check(Settings settings, Dataset dataset) {}

    @Override
    public void erase(Settings settings) {
        stored.remove(settings.get(ServerSettings.DATADIR));
    }

    @Override
    public Deployment deploy(Settings settings, Dataset dataset, Consumer<String> warnings) {
        deployed.add(settings);
        open++;
        return new Running(settings, dataset);
    }

    private final class Running implements Deployment {
        final List<Server> servers;
        final Set<String> cached;
        final Set<String> keys;
        final long serviceNanos;
        final boolean failing;

        Running(Settings settings, Dataset dataset) {
            servers = IntStream.range(0, settings.get(ServerSettings.SERVERS))
                    .mapToObj(i -> new Server(Role.SERVER, i, new AtomicLong()))
                    .toList();
            cached = dataset.hottestKeys(cachedKeys).stream()
                    .map(key -> new String(key, StandardCharsets.UTF_8))
                    .collect(Collectors.toSet());
            keys = stored.computeIfAbsent(settings.get(ServerSettings.DATADIR), path -> ConcurrentHashMap.newKeySet());
            long rate = settings.get(ServerSettings.RATE);
            serviceNanos = rate == 0 ? 0 : 1_000_000_000 / rate;
            failing = settings.get(FAILING);
        }

        @Override
        public Session connect(int thread, int window) {
            return new Client(this);
        }

        @Override
        public int preferredWindow() {
            return 16;
        }

        @Override
        public List<Role> roles() {
            return List.copyOf(servers);
        }

        @Override
        public Map<String, String> facts() {
            return Map.of("transport", "method calls");
        }

        @Override
        public void close() {
            open--;
        }
    }

    private final class Client implements Session {
        final Running rack;
        final long[] freeAt;
        final PriorityQueue<Reply> replies = new PriorityQueue<>(Comparator.comparingLong(Reply::dueAt));

        Client(Running rack) {
            this.rack = rack;
            freeAt = new long[rack.servers.size()];
        }

        @Override
        public void submit(Operation operation) {
            submitted.incrementAndGet();
            String key = operation.key().toString();
            if (operation.kind() != Operation.Kind.READ) {
                rack.keys.add(key);
            }
            Status status = rack.keys.contains(key) ? Status.OK : Status.NOT_FOUND;
            if (rack.failing) {
                operation.fail(Status.ERROR, "the model is broken");
            } else if (rack.cached.contains(key)) {
                operation.markCacheHit();
                operation.complete(status);
            } else {
                int server = serverOf(operation);
                freeAt[server] = Math.max(freeAt[server], System.nanoTime()) + rack.serviceNanos;
                replies.add(new Reply(freeAt[server], operation, status));
            }
        }

        @Override
        public void poll(long maxWaitNanos) {
            LockSupport.parkNanos(
                    replies.isEmpty()
                            ? maxWaitNanos
                            : Math.min(maxWaitNanos, replies.peek().dueAt() - System.nanoTime()));
            while (!replies.isEmpty() && replies.peek().dueAt() <= System.nanoTime()) {
                Reply reply = replies.remove();
                rack.servers.get(serverOf(reply.operation())).served().incrementAndGet();
                reply.operation().complete(reply.status());
            }
        }

        @Override
        public Map<String, Long> counters() {
            return Map.of("filteredReplies", 0L);
        }

        @Override
        public void close() {}

        private int serverOf(Operation operation) {
            return Math.floorMod(operation.key().toString().hashCode(), freeAt.length);
        }
    }
}
