package io.reachbench.harness.verify;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Operation.Kind;
import java.util.random.RandomGenerator;

/** The workload of one schedule: every kind of operation, a hot key that moves, and values that grow and shrink. */
final class RandomOperations {
    private static final int SMALL_BYTES = 16;
    private static final int LARGE_BYTES = 4000;

    private final RandomGenerator random;
    private final double readShare;
    private final double uncacheableShare;
    private int hotKey;
    private int writes;

    RandomOperations(RandomGenerator random) {
        this.random = random;
        readShare = random.nextDouble(0.3, 0.8);
        uncacheableShare = random.nextDouble(0.6);
    }

    void fill(Operation operation) {
        if (random.nextInt(25) == 0) {
            hotKey = random.nextInt(FewKeys.KEYS.size());
        }
        String key = FewKeys.KEYS.get(random.nextInt(3) > 0 ? hotKey : random.nextInt(FewKeys.KEYS.size()));
        if (random.nextInt(60) == 0) {
            start(operation, Kind.SCAN, key).limitScan(1 + random.nextInt(FewKeys.KEYS.size()));
        } else if (random.nextDouble() < readShare) {
            start(operation, Kind.READ, key);
        } else if (random.nextDouble() < uncacheableShare) {
            uncacheableWrite(operation, key);
        } else if (random.nextInt(8) == 0) {
            start(operation, Kind.DELETE, key);
        } else {
            put(operation, key);
        }
    }

    void put(Operation operation, String key) {
        Values.add(
                start(operation, Kind.INSERT, key).row(), Values.FIRST, ++writes, size(Values.MIN_BYTES, SMALL_BYTES));
    }

    static Operation start(Operation operation, Kind kind, String key) {
        operation.reset(kind, Values.TABLE).key().set(Bytes.of(key));
        return operation;
    }

    private void uncacheableWrite(Operation operation, String key) {
        int size = size(SMALL_BYTES + 1, random.nextInt(5) == 0 ? LARGE_BYTES : 4 * SMALL_BYTES);
        int choice = random.nextInt(5);
        start(operation, choice < 2 ? Kind.UPDATE : Kind.INSERT, key);
        writes++;
        if (choice >= 2) {
            Values.add(operation.row(), Values.FIRST, writes, size);
        }
        if (choice <= 2) {
            Values.add(operation.row(), Values.SECOND, writes, size);
        }
    }

    private int size(int min, int max) {
        return random.nextInt(min, max + 1);
    }
}
