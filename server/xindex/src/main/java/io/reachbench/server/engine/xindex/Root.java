package io.reachbench.server.engine.xindex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Leads from a key to its group. Training gives each group a slot. Until the next training, a slot lists whichever
 * groups have since come to overlap its range, so a split or a merge needs no new model. Changes lock the root, and
 * lookups do not.
 */
final class Root {
    /** Training takes time in proportion to the groups, so it can wait until one in this many has changed. */
    private static final int STALE_SHARE = 8;

    private static final int MIN_STALE = 8;

    private final Restructurings counts;
    volatile Trained trained;
    private int changes;

    Root(Restructurings counts) {
        this.counts = counts;
        trained = new Trained(List.of(new Group(Cell.pivot(new byte[0], 0), null, LearnedArray.EMPTY)));
    }

    /** The group that had the key's range at some instant during this call. */
    Group groupOf(byte[] key, int length) {
        Trained current = trained;
        return Group.covering(current.slots.get(current.model.floor(key, length)), key, length);
    }

    /** All of them, in key order. */
    synchronized List<Group> groups() {
        List<Group> groups = new ArrayList<>(trained.pivots.length);
        Group last = null;
        for (int slot = 0; slot < trained.pivots.length; slot++) {
            for (Group group : trained.slots.get(slot)) {
                if (group != last) {
                    groups.add(group);
                    last = group;
                }
            }
        }
        return groups;
    }

    /** Puts consecutive groups in the place of those that have the same range together. */
    synchronized void publish(Group[] successors) {
        Cell low = successors[0].low;
        Cell high = successors[successors.length - 1].high;
        Cell[] pivots = trained.pivots;
        // Upwards, so that a scan that still finds an old group can have missed no earlier insert further on in it.
        for (int slot = trained.model.floor(low.key(), low.keyLength());
                slot < pivots.length && (high == null || pivots[slot].compareTo(high) < 0);
                slot++) {
            Group[] before = trained.slots.get(slot);
            List<Group> listed = Arrays.asList(before);
            int from = listed.indexOf(Group.covering(before, low.key(), low.keyLength()));
            int to = from;
            while (to < before.length && (high == null || before[to].low.compareTo(high) < 0)) {
                to++;
            }
            List<Group> after = new ArrayList<>(listed.subList(0, from));
            for (Group group : successors) {
                if ((group.high == null || group.high.compareTo(pivots[slot]) > 0)
                        && (slot + 1 == pivots.length || group.low.compareTo(pivots[slot + 1]) < 0)) {
                    after.add(group);
                }
            }
            after.addAll(listed.subList(to, before.length));
            trained.slots.set(slot, after.toArray(Group[]::new));
        }
    }

    /** Notes splits or merges, and retrains if there have been many. */
    synchronized void noteChanges(int count) {
        changes += count;
        if (changes > MIN_STALE + trained.pivots.length / STALE_SHARE) {
            retrain();
        }
    }

    /** Does nothing if there has been no split or merge. */
    synchronized void retrain() {
        if (changes > 0) {
            trained = new Trained(groups());
            changes = 0;
            counts.rootRetrainings.increment();
        }
    }

    static final class Trained {
        final Cell[] pivots;
        final RootModel model;
        final AtomicReferenceArray<Group[]> slots;

        Trained(List<Group> groups) {
            pivots = groups.stream().map(group -> group.low).toArray(Cell[]::new);
            model = new RootModel(pivots);
            slots = new AtomicReferenceArray<>(
                    groups.stream().map(group -> new Group[] {group}).toArray(Group[][]::new));
        }
    }
}
