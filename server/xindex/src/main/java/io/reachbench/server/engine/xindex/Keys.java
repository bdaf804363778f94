package io.reachbench.server.engine.xindex;

import java.util.Arrays;
import java.util.function.LongToIntFunction;
import java.util.function.Predicate;

/** Cells in key order beside their numbers, so that a search touches a cell only where the numbers tie. Immutable. */
final class Keys {
    static final Keys EMPTY = new Keys(Projection.NONE, new long[0], new Cell[0]);

    final Projection projection;
    final long[] numbers;
    final Cell[] cells;

    private Keys(Projection projection, long[] numbers, Cell[] cells) {
        this.projection = projection;
        this.numbers = numbers;
        this.cells = cells;
    }

    /** Learns a projection for them, which reads every key. */
    static Keys of(Cell[] cells) {
        Projection projection = Projection.learn(cells);
        long[] numbers = new long[cells.length];
        Arrays.setAll(numbers, i -> projection.of(cells[i]));
        return new Keys(projection, numbers, cells);
    }

    int size() {
        return cells.length;
    }

    /** Searches outward from {@code guess} in doubling steps. Answers as {@link Arrays#binarySearch} does. */
    int search(long number, byte[] key, int length, int guess) {
        int low = 0;
        int high = numbers.length - 1;
        int at = clamp(guess);
        for (int step = 1; low <= high; step = Math.min(2 * step, numbers.length)) {
            int order = numbers[at] == number ? cells[at].compareTo(key, length) : numbers[at] < number ? -1 : 1;
            if (order == 0) {
                return at;
            }
            // Once a step would pass the middle of what is left, this is a binary search.
            if (order < 0) {
                low = at + 1;
                at = Math.min(at + step, (low + high) >>> 1);
            } else {
                high = at - 1;
                at = Math.max(at - step, (low + high) >> 1);
            }
        }
        return -low - 1;
    }

    /** How many positions {@code model} is off, on average. */
    double meanError(LongToIntFunction model) {
        long sum = 0;
        for (int i = 0; i < numbers.length; i++) {
            sum += Math.abs(clamp(model.applyAsInt(numbers[i])) - i);
        }
        return (double) sum / Math.max(1, numbers.length);
    }

    private int clamp(int position) {
        return Math.max(0, Math.min(position, numbers.length - 1));
    }

    /** How many keys have the number of the key before them. */
    int ties() {
        int ties = 0;
        for (int i = 1; i < numbers.length; i++) {
            ties += numbers[i] == numbers[i - 1] ? 1 : 0;
        }
        return ties;
    }

    /** Whether the cell at {@code index} comes before the buffer's cell of that {@code rank}. */
    boolean precedes(int index, Buffer buffer, int rank) {
        long other = buffer.number(rank);
        return numbers[index] == other ? cells[index].compareTo(buffer.cell(rank)) < 0 : numbers[index] < other;
    }

    /** These and the cells of a buffer that uses the same projection. */
    Keys with(Buffer buffer) {
        int size = size() + buffer.size();
        Keys merged = new Keys(projection, new long[size], new Cell[size]);
        int from = 0;
        for (int rank = 0; rank < buffer.size(); rank++) {
            int to = from;
            while (to < size() && precedes(to, buffer, rank)) {
                to++;
            }
            copy(from, to, merged, from + rank);
            merged.numbers[to + rank] = buffer.number(rank);
            merged.cells[to + rank] = buffer.cell(rank);
            from = to;
        }
        copy(from, size(), merged, from + buffer.size());
        return merged;
    }

    Keys without(Predicate<Cell> dropped) {
        Keys kept = new Keys(projection, new long[size()], new Cell[size()]);
        int count = 0;
        for (int i = 0; i < size(); i++) {
            if (!dropped.test(cells[i])) {
                kept.numbers[count] = numbers[i];
                kept.cells[count++] = cells[i];
            }
        }
        return kept.slice(0, count);
    }

    Keys followedBy(Keys greater) {
        int size = size() + greater.size();
        Keys both = new Keys(projection, new long[size], new Cell[size]);
        copy(0, size(), both, 0);
        greater.copy(0, greater.size(), both, size());
        return projection.isSameAs(greater.projection) ? both : of(both.cells);
    }

    Keys slice(int from, int to) {
        return new Keys(projection, Arrays.copyOfRange(numbers, from, to), Arrays.copyOfRange(cells, from, to));
    }

    private void copy(int from, int to, Keys target, int at) {
        System.arraycopy(numbers, from, target.numbers, at, to - from);
        System.arraycopy(cells, from, target.cells, at, to - from);
    }
}
