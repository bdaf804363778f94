package io.reachbench.server.engine.xindex;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * The cells that keep versions for snapshots, so that those are freed even if the key is never written again. A cell is
 * listed at most once, and the memory limit covers its place in the list.
 */
final class VersionedCells {
    final VersionClock clock = new VersionClock();
    final MemoryLimit.Account memory;

    private final Queue<Cell> fresh = new ConcurrentLinkedQueue<>();
    private List<Cell> held = new ArrayList<>();
    private long closedAtLastReview;

    VersionedCells(MemoryLimit.Account memory) {
        this.memory = memory;
    }

    void list(Cell cell) {
        fresh.add(cell);
    }

    /** Frees the versions that closed snapshots left, and reports the cells that are dead as a result. */
    synchronized void reclaim(Consumer<Cell> onDead) {
        List<Cell> due = new ArrayList<>();
        long closed = clock.state().closedSnapshots();
        if (closed != closedAtLastReview) {
            closedAtLastReview = closed;
            due = held;
            held = new ArrayList<>();
        }
        for (Cell cell = fresh.poll(); cell != null; cell = fresh.poll()) {
            due.add(cell);
        }
        for (Cell cell : due) {
            if (cell.review(this)) {
                held.add(cell);
            } else if (cell.isDead()) {
                onDead.accept(cell);
            }
        }
    }
}
