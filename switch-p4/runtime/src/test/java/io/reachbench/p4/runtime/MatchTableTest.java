package io.reachbench.p4.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MatchTableTest {

    private static final long MISS = 0;

    private static MatchTable table(TableSpec.Kind kind, int width, int size) {
        return table(List.of(new TableSpec.Key("k", kind, width)), size);
    }

    private static MatchTable table(List<TableSpec.Key> keys, int size) {
        TableSpec.Action set = new TableSpec.Action("I.set", List.of(new TableSpec.Parameter("value", 32)), true, true);
        return new MatchTable(
                new TableSpec(
                        "I.t",
                        keys,
                        List.of(set),
                        size,
                        true,
                        new TableSpec.Call(0, data(MISS)),
                        false,
                        null,
                        TableSpec.Externs.NONE),
                () -> 0,
                entry -> {});
    }

    private static List<BigInteger> data(long value) {
        return List.of(BigInteger.valueOf(value));
    }

    private static List<Match> exact(long value) {
        return List.of(new Match.Exact(BigInteger.valueOf(value)));
    }

    private static long lookup(MatchTable table, BigInteger key) {
        long[] memory = {key.longValue(), key.shiftRight(64).longValue()};
        int row = table.index.find(memory, 0);
        if (table.index instanceof HashIndex hashed) {
            assertThat(table.spec().keyWords() == 1 ? hashed.find(memory[0]) : hashed.find(memory[0], memory[1]))
                    .isEqualTo(row);
        }
        long value = table.index.rows[row * table.index.stride + 1];
        assertThat(row != 0).isEqualTo(value != MISS);
        return value;
    }

    @Property(seed = "1", tries = 30)
    void anExactTableUnderChurnAgreesWithAMap(@ForAll long seed, @ForAll boolean wide) {
        int width = wide ? 128 : 64;
        Random random = new Random(seed);
        List<BigInteger> keys = random.ints(1 + random.nextInt(200))
                .mapToObj(unused -> new BigInteger(width, random))
                .toList();
        MatchTable table = table(TableSpec.Kind.EXACT, width, keys.size());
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

    /** Short ranges are mostly disjoint, and long ones overlap. */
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

    private record Entry(List<Match> key, int rank, long value) {}

    /** Fields are narrow, so that random keys match and entries overlap. */
    @Property(seed = "3", tries = 200)
    void anyMixOfKindsUnderChurnAgreesWithAScan(@ForAll long seed) {
        Random random = new Random(seed);
        TableSpec.Kind second = TableSpec.Kind.values()[random.nextInt(5)];
        TableSpec.Kind first = List.of(
                        TableSpec.Kind.EXACT, TableSpec.Kind.EXACT, TableSpec.Kind.TERNARY, TableSpec.Kind.RANGE)
                .get(random.nextInt(4));
        List<TableSpec.Key> keys =
                new ArrayList<>(List.of(new TableSpec.Key("a", first, 3), new TableSpec.Key("b", second, 6)));
        Collections.shuffle(keys, random);
        boolean ranked =
                keys.stream().anyMatch(key -> key.kind() != TableSpec.Kind.EXACT && key.kind() != TableSpec.Kind.LPM);
        MatchTable table = table(keys, 200);
        List<Entry> model = new ArrayList<>();
        for (int step = 1; step < 200; step++) {
            List<Match> key =
                    keys.stream().map(field -> randomMatch(field, random)).toList();
            int rank = ranked
                    ? random.nextInt(3)
                    : -key.stream()
                            .mapToInt(match -> match instanceof Match.Lpm lpm ? lpm.prefixLength() : 0)
                            .sum();
            if (!model.isEmpty() && random.nextInt(3) == 0) {
                Entry removed = model.remove(random.nextInt(model.size()));
                assertThat(table.remove(removed.key(), removed.rank())).isTrue();
            } else if (model.stream().noneMatch(entry -> entry.key().equals(key) && entry.rank() == rank)) {
                table.add(key, "set", data(step), rank);
                model.add(new Entry(key, rank, step));
            }
            int a = random.nextInt(1 << keys.get(0).width());
            int b = random.nextInt(1 << keys.get(1).width());
            long expected = model.stream()
                    .filter(entry -> holds(entry.key().get(0), keys.get(0), a)
                            && holds(entry.key().get(1), keys.get(1), b))
                    .min(Comparator.comparingInt(Entry::rank))
                    .map(Entry::value)
                    .orElse(MISS);
            assertThat(lookup(
                            table,
                            BigInteger.valueOf((a << table.spec().shift(0))
                                    | (b << table.spec().shift(1)))))
                    .isEqualTo(expected);
        }
    }

    private static Match randomMatch(TableSpec.Key field, Random random) {
        BigInteger all = Arithmetic.ones(field.width());
        BigInteger value = new BigInteger(field.width(), random);
        BigInteger other = new BigInteger(field.width(), random);
        int length = random.nextInt(field.width() + 1);
        return switch (field.kind()) {
            case EXACT -> new Match.Exact(value);
            case LPM -> new Match.Lpm(value.andNot(all.shiftRight(length)), length);
            case TERNARY -> new Match.Ternary(value.and(other), other);
            case OPTIONAL ->
                length == 0 ? new Match.Ternary(BigInteger.ZERO, BigInteger.ZERO) : new Match.Ternary(value, all);
            case RANGE -> new Match.Range(value.min(other), value.max(other));
        };
    }

    private static boolean holds(Match match, TableSpec.Key field, int value) {
        if (match instanceof Match.Range range) {
            return range.low().intValue() <= value && value <= range.high().intValue();
        } else if (match instanceof Match.Lpm lpm) {
            return (value ^ lpm.value().intValue()) >> (field.width() - lpm.prefixLength()) == 0;
        } else if (match instanceof Match.Ternary ternary) {
            return (value & ternary.mask().intValue()) == ternary.value().intValue();
        }
        return ((Match.Exact) match).value().intValue() == value;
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
