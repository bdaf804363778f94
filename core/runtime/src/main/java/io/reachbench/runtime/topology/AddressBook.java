package io.reachbench.runtime.topology;

import io.reachbench.api.Role;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Where a running system's ports are, by the names that {@code address.*} properties use. */
public record AddressBook(Map<String, Long> byName) {
    public AddressBook {
        byName = Map.copyOf(byName);
    }

    public long get(String port) {
        return Objects.requireNonNull(byName.get(port), port);
    }

    public long getOrDefault(String port, long fallback) {
        return byName.getOrDefault(port, fallback);
    }

    public long server(int index) {
        return get(Role.SERVER + "." + index);
    }

    /** In partition order. */
    public List<Long> servers() {
        return IntStream.iterate(0, index -> byName.containsKey(Role.SERVER + "." + index), index -> index + 1)
                .mapToObj(this::server)
                .toList();
    }
}
