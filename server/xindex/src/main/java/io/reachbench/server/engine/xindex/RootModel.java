package io.reachbench.server.engine.xindex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds a key's place among the groups' pivots, with a two-stage linear model: one line chooses among many. Immutable.
 *
 * <p>A single key of another shape would leave the pivots no common prefix, and widen their alphabet. So pivots that
 * fit badly are cut into sections where neighbours have least in common, and each section has its own projection and
 * model.
 */
final class RootModel {
    private static final int PIVOTS_PER_LINE = 16;
    private static final double MAX_ERROR = 4;

    /** Makes at most 16 sections. */
    private static final int MAX_CUT_DEPTH = 4;

    final Section[] sections;

    /** The first pivot must be the empty key. */
    RootModel(Cell[] pivots) {
        List<Section> trained = new ArrayList<>();
        trained.add(new Section(pivots, 0, 1));
        if (pivots.length > 1) {
            train(pivots, 1, pivots.length, 0, trained);
        }
        sections = trained.toArray(Section[]::new);
    }

    private static void train(Cell[] pivots, int from, int to, int depth, List<Section> trained) {
        Section whole = new Section(pivots, from, to);
        if (depth == MAX_CUT_DEPTH || whole.meanError() <= MAX_ERROR) {
            trained.add(whole);
            return;
        }
        int shared = pivots[from].commonPrefix(pivots[to - 1]);
        int middle = (from + to) >>> 1;
        int cut = -to;
        for (int i = from + 1; i < to; i++) {
            if (Math.abs(i - middle) < Math.abs(cut - middle) && pivots[i - 1].commonPrefix(pivots[i]) == shared) {
                cut = i;
            }
        }
        train(pivots, from, cut, depth + 1, trained);
        train(pivots, cut, to, depth + 1, trained);
    }

    /** The position of the last pivot that is not above the key. */
    int floor(byte[] key, int length) {
        int low = 0;
        int high = sections.length - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (sections[middle].pivots.cells[0].compareTo(key, length) <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return sections[low].floor(key, length);
    }

    static final class Section {
        private final int start;
        final Keys pivots;
        private final LinearModel firstStage;
        private final LinearModel[] secondStage;

        Section(Cell[] all, int from, int to) {
            start = from;
            pivots = Keys.of(Arrays.copyOfRange(all, from, to));
            firstStage = LinearModel.fit(pivots.numbers, 0, pivots.size());
            secondStage = new LinearModel[pivots.size() / PIVOTS_PER_LINE + 1];
            int end = 0;
            for (int line = 0; line < secondStage.length; line++) {
                int first = end;
                while (end < pivots.size() && lineFor(pivots.numbers[end]) == line) {
                    end++;
                }
                secondStage[line] = LinearModel.fit(pivots.numbers, first, end);
            }
        }

        private int lineFor(long number) {
            return Math.max(0, Math.min(firstStage.predict(number) / PIVOTS_PER_LINE, secondStage.length - 1));
        }

        private int predict(long number) {
            return secondStage[lineFor(number)].predict(number);
        }

        double meanError() {
            return pivots.meanError(this::predict);
        }

        int floor(byte[] key, int length) {
            long number = pivots.projection.of(key, length);
            int found = pivots.search(number, key, length, predict(number));
            return start + (found < 0 ? -found - 2 : found);
        }
    }
}
