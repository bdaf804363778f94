package io.reachbench.p4.runtime;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A table with a ternary, optional, LPM or range key. Disjoint intervals of a one-word key are searched by bisection,
 * and anything else in order of rank, the older entry first among equals.
 */
final class RuleIndex implements Index {
    private final Map<Rule, long[]> entries = new LinkedHashMap<>();
    private final int[] fieldEnds;
    private final long wholeField;

    // Rebuilt by the first lookup after a change, so that filling a table is not quadratic.
    private boolean stale;
    private Rule[] rules = {};
    private long[][] results = {};
    /** Each rule's lower bound, biased for signed comparison; empty unless bisection applies. */
    private long[] starts = {};

    RuleIndex(TableSpec table) {
        fieldEnds = table.keys().stream()
                .mapToInt(key -> Arithmetic.words(key.width()))
                .toArray();
        Arrays.parallelPrefix(fieldEnds, Integer::sum);
        wholeField = Arithmetic.ones(table.keys().get(0).width()).longValue();
    }

    @Override
    public boolean lookup(long[] memory, int keyAddress, int resultAddress) {
        if (stale) {
            rebuild();
        }
        int found = starts.length > 0 ? bisect(memory[keyAddress]) : scan(memory, keyAddress);
        if (found < 0) {
            return false;
        }
        long[] result = results[found];
        for (int i = 0; i < result.length; i++) {
            memory[resultAddress + i] = result[i];
        }
        return true;
    }

    private int bisect(long key) {
        long biased = key ^ Long.MIN_VALUE;
        int at = 0;
        for (int span = starts.length; span > 1; span -= span / 2) {
            at = starts[at + span / 2] <= biased ? at + span / 2 : at;
        }
        return starts[at] <= biased && Long.compareUnsigned(key, rules[at].high[0]) <= 0 ? at : -1;
    }

    private int scan(long[] memory, int keyAddress) {
        for (int i = 0; i < rules.length; i++) {
            if (matches(rules[i], memory, keyAddress)) {
                return i;
            }
        }
        return -1;
    }

    private boolean matches(Rule rule, long[] memory, int keyAddress) {
        int from = 0;
        for (int to : fieldEnds) {
            if (!rule.matches(memory, keyAddress, from, to)) {
                return false;
            }
            from = to;
        }
        return true;
    }

    private void rebuild() {
        rules = entries.keySet().toArray(new Rule[0]);
        Rule[] byStart = rules.clone();
        Arrays.sort(byStart, (a, b) -> Long.compareUnsigned(a.low[0], b.low[0]));
        if (areDisjointIntervals(byStart)) {
            rules = byStart;
            starts = Arrays.stream(rules)
                    .mapToLong(rule -> rule.low[0] ^ Long.MIN_VALUE)
                    .toArray();
        } else {
            Arrays.sort(rules, Comparator.comparingInt(rule -> rule.rank));
            starts = new long[0];
        }
        results = Arrays.stream(rules).map(entries::get).toArray(long[][]::new);
        stale = false;
    }

    private boolean areDisjointIntervals(Rule[] byStart) {
        for (int i = 0; i < byStart.length; i++) {
            Rule rule = byStart[i];
            if (rule.mask.length > 1
                    || rule.mask[0] != wholeField
                    || (i > 0 && Long.compareUnsigned(byStart[i - 1].high[0], rule.low[0]) >= 0)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean contains(Rule rule) {
        return entries.containsKey(rule);
    }

    @Override
    public void put(Rule rule, long[] result) {
        entries.put(rule, result);
        stale = true;
    }

    @Override
    public boolean remove(Rule rule) {
        stale = true;
        return entries.remove(rule) != null;
    }

    @Override
    public int size() {
        return entries.size();
    }
}
