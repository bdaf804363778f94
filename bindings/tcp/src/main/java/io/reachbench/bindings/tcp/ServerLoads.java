package io.reachbench.bindings.tcp;

import io.reachbench.api.Role;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The operations that each server has answered, as all sessions together count them. */
public final class ServerLoads {
    private record Server(int index, LongAdder answered) implements Role {
        @Override
        public String kind() {
            return Role.SERVER;
        }

        @Override
        public Map<String, Long> counters() {
            return Map.of(Role.REQUESTS, answered.sum());
        }
    }

    private final Map<ServerAddress, Server> servers = new LinkedHashMap<>();

    public ServerLoads(List<ServerAddress> addresses) {
        addresses.forEach(address -> servers.putIfAbsent(address, new Server(servers.size(), new LongAdder())));
    }

    /** A server that joined after the start is in no role. */
    public LongAdder of(ServerAddress address) {
        Server server = servers.get(address);
        return server == null ? new LongAdder() : server.answered();
    }

    public List<Role> roles() {
        return List.copyOf(servers.values());
    }
}
