package io.reachbench.server.engine.xindex;

import java.util.Arrays;

/**
 * The keys that a group has gained since its array was built, as they were at one moment. An insert makes a new buffer,
 * so readers need no lock. Successive buffers share slots that are filled in order of arrival, and each has only its
 * own list of those slots in key order, of two bytes a key.
 */
final class Buffer {
    static final Buffer EMPTY = new Buffer(new long[0], new Cell[0], 0, new short[0]);

    private static final int FIRST_SLOTS = 8;

    private final long[] numbers;
    private final Cell[] cells;
    private final int arrivals;
    private final short[] slotsByRank;

    private Buffer(long[] numbers, Cell[] cells, int arrivals, short[] slotsByRank) {
        this.numbers = numbers;
        this.cells = cells;
        this.arrivals = arrivals;
        this.slotsByRank = slotsByRank;
    }

    int size() {
        return slotsByRank.length;
    }

    /** The size, plus the cells that another with the same key has displaced. */
    int arrivals() {
        return arrivals;
    }

    Cell arrival(int index) {
        return cells[index];
    }

    Cell cell(int rank) {
        return cells[slotsByRank[rank]];
    }

    long number(int rank) {
        return numbers[slotsByRank[rank]];
    }

    /** Answers with a rank, as {@link Arrays#binarySearch} does. */
    int search(long number, byte[] key, int length) {
        int low = 0;
        int high = size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            long other = number(middle);
            int order = other == number ? cell(middle).compareTo(key, length) : other < number ? -1 : 1;
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }

    /**
     * The next buffer. Call it at most once on each, except on {@link #EMPTY}.
     *
     * @param found what {@link #search} says of the key. If it is there, the new cell displaces the old
     */
    Buffer with(int found, long number, Cell cell) {
        boolean full = arrivals == cells.length;
        int slots = Math.max(FIRST_SLOTS, 2 * arrivals);
        long[] nextNumbers = full ? Arrays.copyOf(numbers, slots) : numbers;
        Cell[] nextCells = full ? Arrays.copyOf(cells, slots) : cells;
        nextNumbers[arrivals] = number;
        nextCells[arrivals] = cell;

        int rank = found < 0 ? -found - 1 : found;
        int after = found < 0 ? rank : rank + 1;
        short[] order = new short[rank + 1 + size() - after];
        System.arraycopy(slotsByRank, 0, order, 0, rank);
        order[rank] = (short) arrivals;
        System.arraycopy(slotsByRank, after, order, rank + 1, size() - after);
        return new Buffer(nextNumbers, nextCells, arrivals + 1, order);
    }
}
