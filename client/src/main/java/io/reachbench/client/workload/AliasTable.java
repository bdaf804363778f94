package io.reachbench.client.workload;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Draws an index with given weights from one random number, by Walker's alias method as arranged by Vose. */
final class AliasTable {
    private final long[] keepBelow;
    private final int[] alias;
    private final int columnBits;

    /** Takes non-negative weights with a positive sum. */
    AliasTable(double[] weights) {
        columnBits = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(weights.length - 1));
        int columns = 1 << columnBits;
        keepBelow = new long[columns];
        alias = new int[columns];
        double total = Arrays.stream(weights).sum();
        double[] height = Arrays.copyOf(weights, columns);
        Deque<Integer> low = new ArrayDeque<>();
        Deque<Integer> high = new ArrayDeque<>();
        int tallest = 0;
        for (int column = 0; column < columns; column++) {
            height[column] = height[column] / total * columns;
            (height[column] < 1 ? low : high).push(column);
            tallest = height[column] > height[tallest] ? column : tallest;
        }
        Arrays.fill(alias, tallest);
        while (!low.isEmpty() && !high.isEmpty()) {
            int filled = low.pop();
            int donor = high.pop();
            alias[filled] = donor;
            height[donor] -= 1 - height[filled];
            (height[donor] < 1 ? low : high).push(donor);
        }
        for (int column = 0; column < columns; column++) {
            keepBelow[column] = (long) Math.scalb(height[column], Long.SIZE - columnBits);
        }
    }

    int pick(long randomBits) {
        int column = (int) randomBits & (alias.length - 1);
        // A mask and not a branch, which would be mispredicted on every other draw.
        int keep = (int) (((randomBits >>> columnBits) - keepBelow[column]) >> 63);
        return (column & keep) | (alias[column] & ~keep);
    }
}
