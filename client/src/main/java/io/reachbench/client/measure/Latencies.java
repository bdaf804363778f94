package io.reachbench.client.measure;

import io.reachbench.api.Status;
import io.reachbench.client.workload.Action;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * A histogram of microseconds, to three digits, for each action and status. Histograms appear and grow as needed, so a
 * steady run allocates nothing here. Not thread-safe.
 */
public final class Latencies {
    static final int DIGITS = 3;
    private static final Status[] STATUSES = Status.values();

    static final int CELLS = Action.values().length * STATUSES.length;

    private final @Nullable Histogram[] cells = new Histogram[CELLS];

    void record(int cell, long nanos) {
        cell(cell).recordValue(nanos / 1000);
    }

    public long count(Action action, Status status) {
        Histogram cell = cells[index(action, status)];
        return cell == null ? 0 : cell.getTotalCount();
    }

    /** The count over all actions. */
    public long count(Predicate<Status> statuses) {
        long count = 0;
        for (int i = 0; i < cells.length; i++) {
            Histogram cell = cells[i];
            if (cell != null && statuses.test(STATUSES[i % STATUSES.length])) {
                count += cell.getTotalCount();
            }
        }
        return count;
    }

    /** A new histogram of the chosen actions and statuses. */
    public Histogram micros(Predicate<Action> actions, Predicate<Status> statuses) {
        Histogram merged = new Histogram(DIGITS);
        for (Action action : Action.values()) {
            for (Status status : STATUSES) {
                Histogram cell = cells[index(action, status)];
                if (cell != null && actions.test(action) && statuses.test(status)) {
                    merged.add(cell);
                }
            }
        }
        return merged;
    }

    void add(Latencies other) {
        for (int i = 0; i < cells.length; i++) {
            Histogram cell = other.cells[i];
            if (cell != null) {
                cell(i).add(cell);
            }
        }
    }

    void add(Action action, Status status, Histogram micros) {
        cell(index(action, status)).add(micros);
    }

    void clear() {
        for (Histogram cell : cells) {
            if (cell != null) {
                cell.reset();
            }
        }
    }

    private Histogram cell(int index) {
        Histogram cell = cells[index];
        if (cell == null) {
            cell = new Histogram(DIGITS);
            cells[index] = cell;
        }
        return cell;
    }

    private static int index(Action action, Status status) {
        return action.ordinal() * STATUSES.length + status.ordinal();
    }
}
