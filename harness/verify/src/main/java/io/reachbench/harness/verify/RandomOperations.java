package io.reachbench.harness.verify;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Operation.Kind;
import java.util.List;
import java.util.random.RandomGenerator;

/** The workload of one schedule: every kind of operation, a hot key that moves, and values that grow and shrink. */
final class RandomOperations {
    private static final int LARGE_BYTES = 4000;

    private final List<String> keys;
    private final int smallBytes;
    private final RandomGenerator random;
    private final double readShare;
    private final double uncacheableShare;
    private int hotKey;
    private int writes;

    /** Values of up to {@code smallBytes} fit a slot. */
    RandomOperations(List<String> keys, int smallBytes, RandomGenerator random) {
        this.keys = keys;
        this.smallBytes = smallBytes;
        this.random = random;
        readShare = random.nextDouble(0.3, 0.8);
        uncacheableShare = random.nextDouble(0.6);
    }

    void fill(Operation operation) {
        if (random.nextInt(25) == 0) {
            hotKey = random.nextInt(keys.size());
        }
        String key = keys.get(random.nextInt(3) > 0 ? hotKey : random.nextInt(keys.size()));
        if (random.nextInt(15) == 0) {
            start(operation, Kind.SCAN, key).limitScan(1 + random.nextInt(keys.size()));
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
        int size = size(random.nextInt(4) == 0 ? smallBytes - 1 : 0, smallBytes);
        Values.add(start(operation, Kind.INSERT, key).row(), Values.FIRST, ++writes, size);
    }

    static Operation start(Operation operation, Kind kind, String key) {
        operation.reset(kind, Values.TABLE).key().set(Bytes.of(key));
        return operation;
    }

    private void uncacheableWrite(Operation operation, String key) {
        int size =
                switch (random.nextInt(5)) {
                    case 0 -> size(smallBytes + 1, LARGE_BYTES);
                    case 1 -> size(smallBytes + 1, smallBytes + 2);
                    default -> size(smallBytes + 1, smallBytes + 64);
                };
        int choice = random.nextInt(5);
        start(operation, choice < 2 ? Kind.UPDATE : Kind.INSERT, key);
        writes++;
        if (choice <= 2 && random.nextBoolean()) {
            // A second field keeps a record out of the slots, however short it is.
            size = size(Values.MIN_BYTES, smallBytes);
        }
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
