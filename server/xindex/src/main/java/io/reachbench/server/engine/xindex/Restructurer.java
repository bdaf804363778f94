package io.reachbench.server.engine.xindex;

import io.reachbench.server.engine.xindex.Group.Frozen;
import java.util.ArrayList;
import java.util.List;

/**
 * Compacts, splits and merges groups, and decides how many models each has. It freezes a buffer and builds the new
 * arrays while readers and writers carry on. Inserts wait only while the keys that came meanwhile are handed over.
 */
record Restructurer(Root root, Restructurings counts, MemoryLimit.Account memory, int filterHashes) {
    /** A group with more keys than this in its buffer is split. */
    static final int CROWDED = 256;

    static final double MAX_ERROR = 32;
    private static final double LOW_ERROR = 8;
    private static final int MAX_MODELS = 4;

    /** Bounds the work of one compaction, however well the models fit. */
    static final int MAX_KEYS = 4096;

    /** While keys are arriving, a compaction must merge or drop one key in this many, which bounds its cost for each. */
    private static final int WORTHWHILE_SHARE = 8;

    /** Ties cost a search whole-key comparisons, so a projection is learned again if more than one in this many tie. */
    private static final int TIED_SHARE = 8;

    /**
     * Visits every group, and then retrains the root. Returns whether it found work.
     *
     * @param thorough whether to compact even for a single key
     */
    boolean sweep(boolean thorough) {
        boolean worked = false;
        Group left = null;
        for (Group group : root.groups()) {
            int backlog = group.backlog();
            if (backlog > (thorough ? 0 : Math.min(CROWDED, group.array.keys.size() / WORTHWHILE_SHARE))) {
                worked |= compact(group);
                left = null;
            } else if (backlog > 0 || group.array.modelCount() > 1 || group.array.meanError >= LOW_ERROR) {
                left = null;
            } else if (left != null && merge(left, group)) {
                worked = true;
                left = null;
            } else {
                left = group;
            }
        }
        root.retrain();
        return worked;
    }

    /** Merges the buffer into the array, splitting it if need be. Returns false if another thread got there first. */
    boolean compact(Group group) {
        List<LearnedArray> arrays = new ArrayList<>();
        synchronized (group.restructuring) {
            if (group.isRetired()) {
                return false;
            }
            Frozen frozen = group.freeze();
            Keys keys = liveKeys(frozen);
            if (keys.size() > MAX_KEYS || (frozen.buffer().size() > CROWDED && keys.size() > CROWDED)) {
                split(keys, group.array.modelCount(), arrays);
            } else {
                fit(keys, group.array.modelCount(), arrays);
            }
            replace(frozen, arrays);
        }
        counts.compactions.increment();
        return true;
    }

    private Keys liveKeys(Frozen frozen) {
        Keys all = frozen.group().array.keys.with(frozen.buffer());
        if (frozen.deadCells() == 0) {
            return all;
        }
        Keys live = all.without(cell -> cell.seal(memory));
        counts.droppedTombstones.add(all.size() - live.size());
        return live;
    }

    private void split(Keys keys, int models, List<LearnedArray> arrays) {
        counts.groupSplits.increment();
        fit(keys.slice(0, keys.size() / 2), models, arrays);
        fit(keys.slice(keys.size() / 2, keys.size()), models, arrays);
    }

    /** Adds one array for these keys, or several if no number of models fits them. */
    private void fit(Keys keys, int models, List<LearnedArray> arrays) {
        LearnedArray array = train(keys, models);
        while (array.meanError > MAX_ERROR && array.modelCount() < MAX_MODELS) {
            array = LearnedArray.train(array.keys, array.modelCount() + 1);
            counts.modelSplits.increment();
        }
        if (array.meanError > MAX_ERROR) {
            split(array.keys, MAX_MODELS, arrays);
            return;
        }
        while (array.meanError < LOW_ERROR && array.modelCount() > 1) {
            LearnedArray simpler = LearnedArray.train(array.keys, array.modelCount() - 1);
            if (simpler.meanError > MAX_ERROR) {
                break;
            }
            array = simpler;
            counts.modelMerges.increment();
        }
        arrays.add(array);
    }

    /** Keeps the projection while it serves, because a new one costs two cache misses a key. */
    private static LearnedArray train(Keys keys, int models) {
        if (keys.ties() <= keys.size() / TIED_SHARE) {
            LearnedArray array = LearnedArray.train(keys, models);
            if (array.meanError <= MAX_ERROR) {
                return array;
            }
        }
        return LearnedArray.train(Keys.of(keys.cells), models);
    }

    private void replace(Frozen frozen, List<LearnedArray> arrays) {
        Group group = frozen.group();
        Group[] successors = new Group[arrays.size()];
        Cell high = group.high;
        for (int i = successors.length - 1; i >= 0; i--) {
            Cell[] cells = arrays.get(i).keys.cells;
            Cell low = i == 0 ? group.low : Cell.pivot(cells[0].key(), cells[0].keyLength());
            successors[i] = new Group(low, high, arrays.get(i).filtered(filterHashes));
            high = low;
        }
        synchronized (group) {
            group.retire(frozen, successors);
            root.publish(successors);
        }
        root.noteChanges(successors.length - 1);
    }

    /** Merges neighbours, if they are small and one model fits both. Only the sweeping thread calls it. */
    private boolean merge(Group left, Group right) {
        int size = left.array.keys.size() + right.array.keys.size();
        if (size > MAX_KEYS / 2 || size == right.sizeOfRefusedMerge) {
            return false;
        }
        synchronized (left.restructuring) {
            synchronized (right.restructuring) {
                if (left.isRetired() || right.isRetired()) {
                    return false;
                }
                LearnedArray array = train(left.array.keys.followedBy(right.array.keys), 1);
                if (array.meanError > MAX_ERROR) {
                    right.sizeOfRefusedMerge = size;
                    return false;
                }
                Group[] merged = {new Group(left.low, right.high, array.filtered(filterHashes))};
                synchronized (left) {
                    synchronized (right) {
                        if (left.buffered() + right.buffered() > CROWDED) {
                            return false;
                        }
                        // Only the arrays were merged, so all that is buffered is handed over.
                        left.retire(new Frozen(left, Buffer.EMPTY, 0), merged);
                        right.retire(new Frozen(right, Buffer.EMPTY, 0), merged);
                        root.publish(merged);
                    }
                }
            }
        }
        counts.groupMerges.increment();
        root.noteChanges(1);
        return true;
    }
}
