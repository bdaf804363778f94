package io.reachbench.harness.verify.live;

import io.reachbench.api.Operation;
import io.reachbench.net.Clock;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One answered read, or one acknowledged put, of each of the first keys. Clients may share the work. */
final class KeySweep {
    final Operation.Kind kind;

    private final Queue<Integer> keys = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unanswered;
    private final AtomicLong answeredAt = new AtomicLong(Long.MIN_VALUE);

    KeySweep(Operation.Kind kind, int keyCount) {
        this.kind = kind;
        IntStream.range(0, keyCount).forEach(keys::add);
        unanswered = new AtomicInteger(keyCount);
    }

    /** The next key, or null if all have been taken. */
    @Nullable
    Integer take() {
        return keys.poll();
    }

    void ended(int key, boolean answered) {
        if (answered) {
            answeredAt.accumulateAndGet(Clock.SYSTEM.nanos(), Math::max);
            unanswered.decrementAndGet();
        } else {
            keys.add(key);
        }
    }

    /** When the latest answer came. */
    long answeredAt() {
        return answeredAt.get();
    }

    int unanswered() {
        return unanswered.get();
    }
}
