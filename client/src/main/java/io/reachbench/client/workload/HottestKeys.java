package io.reachbench.client.workload;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Ranks the hottest keys of several key spaces together. */
final class HottestKeys {
    private static final int DRAWS_PER_KEY = 20;
    private static final int MAX_DRAWS = 1_000_000;

    private record Ranked(KeySpace space, long record, double share) {}

    private HottestKeys() {}

    static List<byte[]> across(List<KeySpace> spaces, int limit) {
        return spaces.stream()
                .flatMap(space -> ranked(space, limit).stream())
                .sorted(Comparator.comparingDouble(Ranked::share).reversed())
                .limit(limit)
                .map(ranked -> ranked.space().table.keys().of(ranked.record()))
                .toList();
    }

    /**
     * A distribution knows its order but not its shares, so those are estimated from draws. Ranks within a factor of two
     * get their mean, since few draws fall on each.
     */
    private static List<Ranked> ranked(KeySpace space, int limit) {
        Popularity popularity = space.popularity();
        long[] hottest = popularity.hottest(space.records, limit).toArray();
        Map<Long, Integer> groups = new HashMap<>();
        IntStream.range(0, hottest.length).forEach(rank -> groups.put(hottest[rank], group(rank)));
        int[] sizes = new int[Integer.SIZE];
        groups.values().forEach(group -> sizes[group]++);
        int[] drawn = new int[Integer.SIZE];
        Popularity.Chooser chooser = popularity.chooser(new SplittableRandom(0));
        long draws = Math.min(MAX_DRAWS, (long) DRAWS_PER_KEY * limit);
        for (int i = 0; i < draws; i++) {
            drawn[groups.getOrDefault(chooser.next(space.records.total()), 0)]++;
        }
        return IntStream.range(0, hottest.length)
                .mapToObj(rank ->
                        new Ranked(space, hottest[rank], space.weight * drawn[group(rank)] / sizes[group(rank)]))
                .toList();
    }

    /** From 1. */
    private static int group(int rank) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(rank + 1);
    }
}
