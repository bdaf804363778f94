package io.reachbench.p4.runtime;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Any other table, by tuple space search: a hash table for each distinct mask. Masks are tried in the order of their
 * best entries, until none can win. Range fields are left out of the mask, and checked entry by entry.
 */
public final class MaskIndex extends NumberedIndex {
    private final Map<Words, Group> byMask = new HashMap<>();
    private final List<Group> groups = new ArrayList<>();
    private final Words probe;
    private boolean sorted = true;
    private long age;

    /** Among entries of one rank the older wins. */
    private record Entry(Rule rule, long age, int row) {
        boolean beats(Entry other) {
            return rule.rank != other.rule.rank ? rule.rank < other.rule.rank : age < other.age;
        }
    }

    private static final class Group {
        final long[] mask;
        /** Each list has the winner first. */
        final Map<Words, List<Entry>> entries = new HashMap<>();
        /** No entry of the group has a lower rank. */
        int bestRank = Integer.MAX_VALUE;

        Group(long[] mask) {
            this.mask = mask;
        }
    }

    private static final class Words {
        final long[] words;

        Words(long[] words) {
            this.words = words;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Words that && Arrays.equals(words, that.words);
        }

        @Override
        public int hashCode() {
            return (int) Long.reverse(HashIndex.hash(words, 0, words.length));
        }
    }

    MaskIndex(int rowWords, int keyWords) {
        super(rowWords);
        probe = new Words(new long[keyWords]);
    }

    @Override
    int find(long[] memory, int address) {
        if (!sorted) {
            groups.sort(Comparator.comparingInt(group -> group.bestRank));
            sorted = true;
        }
        Entry best = null;
        for (int i = 0; i < groups.size() && (best == null || groups.get(i).bestRank <= best.rule().rank); i++) {
            Entry found = find(groups.get(i), memory, address);
            best = found != null && (best == null || found.beats(best)) ? found : best;
        }
        return best == null ? 0 : best.row();
    }

    private @Nullable Entry find(Group group, long[] memory, int address) {
        for (int i = 0; i < group.mask.length; i++) {
            probe.words[i] = memory[address + i] & group.mask[i];
        }
        List<Entry> candidates = group.entries.getOrDefault(probe, List.of());
        for (int i = 0; i < candidates.size(); i++) {
            if (candidates.get(i).rule().rangesHold(memory, address)) {
                return candidates.get(i);
            }
        }
        return null;
    }

    @Override
    void added(Rule rule, int row) {
        Group group = byMask.computeIfAbsent(new Words(rule.mask), mask -> new Group(mask.words));
        if (group.entries.isEmpty()) {
            groups.add(group);
        }
        List<Entry> candidates = group.entries.computeIfAbsent(new Words(rule.value), unused -> new ArrayList<>(1));
        candidates.add(new Entry(rule, age++, row));
        candidates.sort(Comparator.comparingInt(entry -> entry.rule().rank));
        group.bestRank = Math.min(group.bestRank, rule.rank);
        sorted = false;
    }

    @Override
    void removed(Rule rule) {
        Group group = requireNonNull(byMask.get(new Words(rule.mask)));
        group.entries.computeIfPresent(new Words(rule.value), (value, candidates) -> {
            candidates.removeIf(entry -> entry.rule().equals(rule));
            return candidates.isEmpty() ? null : candidates;
        });
        if (group.entries.isEmpty()) {
            byMask.remove(new Words(rule.mask));
            groups.remove(group);
        }
    }
}
