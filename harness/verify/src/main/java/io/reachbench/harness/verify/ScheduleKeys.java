package io.reachbench.harness.verify;

import io.reachbench.api.Dataset;
import io.reachbench.protocol.rack.Packet;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** The records of a simulated schedule. Keys are numbered from the hottest, so a preloaded cache has the first ones. */
record ScheduleKeys(int count, IntFunction<String> names) implements Dataset {
    private static final String FILLER = "-";

    /** Four keys of drawn lengths: few enough that clients keep meeting on them. They differ at one end only. */
    static ScheduleKeys few(RandomGenerator random) {
        List<String> keys = new ArrayList<>();
        for (String letter : List.of("a", "b", "c", "d")) {
            int length =
                    switch (random.nextInt(8)) {
                        case 0, 1 -> 1;
                        case 2 -> Packet.MAX_KEY_BYTES;
                        default -> 1 + random.nextInt(Packet.MAX_KEY_BYTES);
                    };
            String filler = FILLER.repeat(length - 1);
            keys.add(random.nextBoolean() ? letter + filler : filler + letter);
        }
        return new ScheduleKeys(keys.size(), keys::get);
    }

    /** As many keys as any cache has slots. Each is its number, filled up to each length in turn. */
    static ScheduleKeys many() {
        return new ScheduleKeys(Integer.MAX_VALUE, number -> filled("" + number, 1 + number % Packet.MAX_KEY_BYTES));
    }

    /** One key of each length, none of which is among the {@link #many}. */
    static List<String> cold() {
        return IntStream.rangeClosed(1, Packet.MAX_KEY_BYTES)
                .mapToObj(length -> filled("x", length))
                .toList();
    }

    List<String> first(int limit) {
        return IntStream.range(0, Math.min(limit, count)).mapToObj(names).toList();
    }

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
        return first(limit).stream()
                .map(key -> key.getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    @Override
    public List<byte[]> sampleKeys() {
        return hottestKeys(Packet.MAX_KEY_BYTES);
    }

    private static String filled(String start, int length) {
        return start + FILLER.repeat(Math.max(0, length - start.length()));
    }
}
