package io.reachbench.harness.verify;

import io.reachbench.api.Dataset;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The records of a simulated schedule: few enough that clients keep meeting on them. */
record FewKeys() implements Dataset {
    static final List<String> KEYS = List.of("a", "b", "c", "d");

    @Override
    public String table() {
        return Values.TABLE;
    }

    @Override
    public List<String> fieldNames() {
        return List.of(Values.FIRST);
    }

    @Override
    public int minFieldBytes() {
        return Values.MIN_BYTES;
    }

    @Override
    public List<byte[]> hottestKeys(int limit) {
        return sampleKeys().subList(0, Math.min(limit, KEYS.size()));
    }

    @Override
    public List<byte[]> sampleKeys() {
        return KEYS.stream().map(key -> key.getBytes(StandardCharsets.UTF_8)).toList();
    }
}
