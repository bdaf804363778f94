package io.reachbench.p4.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MatchTableTest {
    private static final int RESULT = 4;
    private static final long MISS = 0;

    private static MatchTable table(TableSpec.Kind kind, int width, int size) {
        TableSpec.Action set = new TableSpec.Action("I.set", List.of(new TableSpec.Parameter("value", 32)), true, true);
        return new MatchTable(new TableSpec(
                "I.t",
                List.of(new TableSpec.Key("k", kind, width)),
                List.of(set),
                size,
                new TableSpec.Call(0, data(MISS)),
                false,
                null,
                0,
                RESULT));
    }

    private static List<BigInteger> data(long value) {
        return List.of(BigInteger.valueOf(value));
    }

    private static List<Match> exact(long value) {
        return List.of(new Match.Exact(BigInteger.valueOf(value)));
    }

    private static long lookup(MatchTable table, BigInteger key) {
        long[] memory = {key.longValue(), key.shiftRight(64).longValue(), 0, 0, -1, -1};
        boolean hit = table.lookup(memory);
        assertThat(hit).isEqualTo(memory[RESULT + 1] != MISS);
        return memory[RESULT + 1];
    }

    @Property(seed = "1", tries = 30)
    void anExactTableUnderChurnAgreesWithAMap(@ForAll long seed) {
        Random random = new Random(seed);
        List<BigInteger> keys = random.ints(1 + random.nextInt(200))
                .mapToObj(unused -> new BigInteger(128, random))
                .toList();
        MatchTable table = table(TableSpec.Kind.EXACT, 128, keys.size());
        Map<BigInteger, Long> model = new HashMap<>();
        for (long step = 1; step < 3000; step++) {
            BigInteger key = keys.get(random.nextInt(keys.size()));
            assertThat(lookup(table, key)).isEqualTo(model.getOrDefault(key, MISS));
            if (random.nextBoolean()) {
                table.add(List.of(new Match.Exact(key)), "set", data(step), 0);
                model.put(key, step);
            } else {
                assertThat(table.remove(List.of(new Match.Exact(key)), 0)).isEqualTo(model.remove(key) != null);
            }
        }
    }

    /** Short ranges are mostly disjoint, and so bisected; long ones overlap, and are scanned. */
    @Property(seed = "2", tries = 100)
    void theFirstRangeInOrderOfPriorityWins(@ForAll long seed, @ForAll boolean shortRanges, @ForAll boolean wide) {
        Random random = new Random(seed);
        int width = wide ? 100 : 64;
        MatchTable table = table(TableSpec.Kind.RANGE, width, 40);
        List<Match.Range> ranges = new ArrayList<>();
        for (int i = 1; i <= 40; i++) {
            BigInteger low = new BigInteger(width, random);
            ranges.add(new Match.Range(
                    low,
                    low.add(new BigInteger(width - (shortRanges ? 14 : 2), random))
                            .min(Arithmetic.ones(width))));
            table.add(List.of(ranges.get(i - 1)), "set", data(i), i);
            Match.Range probed = ranges.get(random.nextInt(i));
            for (BigInteger key : List.of(
                    probed.low(),
                    probed.high(),
                    probed.low().subtract(BigInteger.ONE),
                    probed.high().add(BigInteger.ONE).min(Arithmetic.ones(width)))) {
                long expected = ranges.stream()
                        .filter(range -> range.low().compareTo(key) <= 0 && key.compareTo(range.high()) <= 0)
                        .findFirst()
                        .map(range -> ranges.indexOf(range) + 1L)
                        .orElse(MISS);
                assertThat(lookup(table, key)).isEqualTo(expected);
            }
        }
    }

    @Test
    void theLongestPrefixWinsUntilItIsRemoved() {
        MatchTable table = table(TableSpec.Kind.LPM, 8, 2);
        List<Match> longer = List.of(new Match.Lpm(BigInteger.valueOf(0xc0), 2));
        table.add(List.of(new Match.Lpm(BigInteger.valueOf(0x80), 1)), "set", data(1), 0);
        table.add(longer, "set", data(2), 9);
        assertThat(lookup(table, BigInteger.valueOf(0xc1))).isEqualTo(2);
        assertThat(table.remove(longer, 0)).isTrue();
        assertThat(lookup(table, BigInteger.valueOf(0xc1))).isEqualTo(1);
    }

    @Test
    void aRefusedEntryChangesNothing() {
        MatchTable table = table(TableSpec.Kind.EXACT, 8, 1);
        table.add(exact(1), "set", data(1), 0);
        table.add(exact(1), "I.set", data(2), 0);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.add(exact(2), "set", data(3), 0))
                .withMessage("table I.t: it is full, with 1 entries");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.add(exact(257), "set", data(3), 0))
                .withMessageContaining("257 does not fit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.add(exact(1), "set", data(-1), 0))
                .withMessageContaining("-1 does not fit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.add(exact(1), "et", data(3), 0))
                .withMessageContaining("no action is named 'et'");
        assertThat(lookup(table, BigInteger.ONE)).isEqualTo(2);
        assertThat(lookup(table, BigInteger.TWO)).isEqualTo(MISS);
    }
}
