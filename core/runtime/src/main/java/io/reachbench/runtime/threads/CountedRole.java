package io.reachbench.runtime.threads;

import io.reachbench.api.Role;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A role whose counters are the sum of its parts'. */
public record CountedRole(String kind, int index, List<Supplier<Map<String, Long>>> parts) implements Role {
    @Override
    public Map<String, Long> counters() {
        Map<String, Long> sum = new LinkedHashMap<>();
        parts.forEach(part -> part.get().forEach((name, value) -> sum.merge(name, value, Long::sum)));
        return sum;
    }
}
