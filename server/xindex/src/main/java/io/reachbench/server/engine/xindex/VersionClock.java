package io.reachbench.server.engine.xindex;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The clock that stamps versions, and the snapshots that are open. Only opening a snapshot advances it, so writers just
 * read it. The two change in one step, so a writer that sees a time also sees every open snapshot from before it.
 */
final class VersionClock {
    /** The stamp of a version that every snapshot is late enough to see. */
    static final long BEGINNING = 0;

    /** The time and the open snapshots at one instant. */
    static final class State {
        private final long now;
        private final long[] open;

        private State(long now, long[] open) {
            this.now = now;
            this.open = open;
        }

        /** Whether a snapshot is open at {@code from} or later, and before {@code to}. */
        boolean hasSnapshotIn(long from, long to) {
            int found = Arrays.binarySearch(open, from);
            int first = found < 0 ? -found - 1 : found;
            return first < open.length && open[first] < to;
        }

        long closedSnapshots() {
            return now - BEGINNING - open.length;
        }

        private State opening() {
            long[] more = Arrays.copyOf(open, open.length + 1);
            more[open.length] = now;
            return new State(now + 1, more);
        }

        private State closing(long time) {
            int at = Arrays.binarySearch(open, time);
            long[] fewer = Arrays.copyOf(open, open.length - 1);
            System.arraycopy(open, at + 1, fewer, at, fewer.length - at);
            return new State(now, fewer);
        }
    }

    private final AtomicReference<State> state = new AtomicReference<>(new State(BEGINNING, new long[0]));

    State state() {
        return Objects.requireNonNull(state.get());
    }

    long now() {
        return state().now;
    }

    /** Returns the snapshot's time. It sees the versions stamped with that time or an earlier one. */
    long open() {
        return state.getAndUpdate(State::opening).now;
    }

    void close(long time) {
        state.updateAndGet(before -> before.closing(time));
    }
}
