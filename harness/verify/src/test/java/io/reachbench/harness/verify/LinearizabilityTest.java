package io.reachbench.harness.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.verify.Access.Effect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LinearizabilityTest {
    @Test
    void aKeyMayBeScannedAnyNumberOfTimesAndOneStaleScanIsStillFound() {
        List<Access> accesses = new ArrayList<>();
        for (long write = 1; write <= 500; write++) {
            accesses.add(new Access(Access.Effect.WRITE, write << 32, 0, 3 * write, 3 * write + 1, "puts"));
            accesses.add(Access.read(write << 32, 3 * write + 2, Access.OPEN, "scans"));
        }
        assertThat(Linearizability.firstImpossible(accesses)).isEmpty();

        Access stale = Access.read(99L << 32, 3 * 100 + 2, Access.OPEN, "scans");
        accesses.add(stale);
        assertThat(Linearizability.firstImpossible(accesses)).contains(stale);
    }

    @Test
    void aReadMayNotGoBack() {
        Access stale = Access.read(1L << 32, 7, 8, "");
        List<Access> history = List.of(put(1, 1, 2), put(2, 3, 9), Access.read(2L << 32, 4, 5, ""), stale);
        assertThat(Linearizability.firstImpossible(history)).contains(stale);
    }

    @Test
    void anUnknownWriteMayTakeEffectLateButOnlyOnce() {
        List<Access> history = new ArrayList<>(List.of(
                new Access(Effect.UNKNOWN_WRITE, 1L << 32, 0, 1, Access.OPEN, ""),
                put(2, 2, 3),
                Access.read(1L << 32, 4, 5, ""),
                put(3, 6, 7)));
        assertThat(Linearizability.firstImpossible(history)).isEmpty();

        history.add(Access.read(1L << 32, 8, 9, ""));
        assertThat(Linearizability.firstImpossible(history)).isPresent();
    }

    @Test
    void agreesWithTryingEveryOrder() {
        Random random = new Random(1);
        int linearizable = 0;
        for (int i = 0; i < 30_000; i++) {
            List<Access> history = randomHistory(random);
            boolean expected = someOrderWorks(history, Values.ABSENT);
            assertThat(Linearizability.firstImpossible(history).isEmpty())
                    .as("%s", history)
                    .isEqualTo(expected);
            linearizable += expected ? 1 : 0;
        }
        assertThat(linearizable).isBetween(5000, 25_000);
    }

    private static List<Access> randomHistory(Random random) {
        int size = 2 + random.nextInt(6);
        List<Long> positions =
                new ArrayList<>(LongStream.rangeClosed(1, 2L * size).boxed().toList());
        Collections.shuffle(positions, random);
        List<Long> states = new ArrayList<>(List.of(Values.ABSENT));
        List<Access> history = new ArrayList<>();
        for (int i = 1; i <= size; i++) {
            long begin = Math.min(positions.get(2 * i - 2), positions.get(2 * i - 1));
            long end = Math.max(positions.get(2 * i - 2), positions.get(2 * i - 1));
            long someState = states.get(random.nextInt(states.size()));
            if (i > size / 2 && random.nextInt(4) > 0) {
                history.add(Access.read(someState, begin, end, ""));
                continue;
            }
            int kind = random.nextInt(4);
            long state =
                    List.of(0L, (long) i, (long) i << 32, (long) i << 32 | i).get(kind);
            boolean unknown = random.nextInt(3) == 0;
            Access write = new Access(
                    unknown ? Effect.UNKNOWN_WRITE : Effect.WRITE,
                    state,
                    kind == 1 ? Values.FIRST_BITS : 0,
                    begin,
                    unknown ? Access.OPEN : end,
                    "");
            history.add(write);
            states.add(write.applyTo(someState));
        }
        return history;
    }

    private static boolean someOrderWorks(List<Access> left, long state) {
        if (left.stream().allMatch(access -> access.effect() == Effect.UNKNOWN_WRITE)) {
            return true;
        }
        for (Access next : left) {
            boolean reads = next.effect() == Effect.READ;
            if (left.stream().noneMatch(other -> other.end() < next.begin()) && (!reads || next.state() == state)) {
                List<Access> rest = new ArrayList<>(left);
                rest.remove(next);
                if (someOrderWorks(rest, reads ? state : next.applyTo(state))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Access put(long number, long begin, long end) {
        return new Access(Effect.WRITE, number << 32, 0, begin, end, "");
    }
}
