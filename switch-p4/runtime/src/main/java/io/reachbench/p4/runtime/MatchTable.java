package io.reachbench.p4.runtime;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A table of one pipeline. The public methods are the control plane's: they take an action's full name or a unique dotted
 * suffix, and throw {@link IllegalArgumentException}, changing nothing, if their arguments do not fit the table.
 */
public final class MatchTable {
    private static final int MAX_GROUP = 4096;

    // Generated code reads this.
    final Index index;

    private final TableSpec spec;
    private final int resultWords;
    private final LongSupplier micros;
    private final IntConsumer resetCells;
    /** By row, the results among which the selector chooses, if there are several. */
    private long[][] members = {};

    /** An action, by name, with its arguments. */
    public record Member(String action, List<BigInteger> arguments) {}

    /** {@code resetCells} is given the number of each new entry. */
    MatchTable(TableSpec spec, LongSupplier micros, IntConsumer resetCells) {
        this.spec = spec;
        this.micros = micros;
        this.resetCells = resetCells;
        resultWords = spec.resultWords();

        if (spec.indexClass() == HashIndex.class) {
            index = new HashIndex(spec.rowWords(), spec.keyWords());
        } else {
            index = spec.indexClass() == IntervalIndex.class
                    ? new IntervalIndex(spec.rowWords())
                    : new MaskIndex(spec.rowWords(), spec.keyWords());
        }
        write(0, result(spec.defaultAction().action(), spec.defaultAction().arguments()));
        for (TableSpec.Entry entry : requireNonNullElse(spec.constantEntries(), List.<TableSpec.Entry>of())) {
            Rule rule = rule(entry.key(), entry.priority());
            if (index.get(rule) != 0) {
                throw refusal("two entries have the same key");
            }
            write(newRow(rule), result(entry.call().action(), entry.call().arguments()));
        }
    }

    /** Puts the result of one of an entry's actions in its row. As in BMv2, it is the hash modulo their number. */
    void select(int row, long hash) {
        if (row < members.length && members[row] != null) {
            int chosen = (int) Long.remainderUnsigned(hash, members[row].length / resultWords);
            System.arraycopy(members[row], chosen * resultWords, index.rows, row * index.stride, resultWords);
        }
    }

    /** Restarts an entry's idle time. */
    void touch(int row) {
        index.rows[row * index.stride + resultWords] = micros.getAsLong();
    }

    /**
     * Adds an entry, or replaces the one with the same key and priority. Refused if the table is full.
     *
     * @param priority among overlapping entries the <em>lowest</em> number wins, as in BMv2's own API; ignored unless
     *     the table has a ternary, optional or range key
     */
    public void add(List<Match> key, String action, List<BigInteger> arguments, int priority) {
        add(key, List.of(new Member(action, arguments)), priority);
    }

    /** The same with a group of actions, which needs an {@code action_selector} if there are several. */
    public void add(List<Match> key, List<Member> group, int priority) {
        checkMutable();
        if (group.isEmpty() || group.size() > (spec.externs().selector() ? MAX_GROUP : 1)) {
            throw refusal(
                    "an entry has one action, or with an action_selector up to " + MAX_GROUP + ", not " + group.size());
        }
        long[] results = new long[group.size() * resultWords];
        for (int i = 0; i < group.size(); i++) {
            int chosen = action(group.get(i).action());
            if (!spec.actions().get(chosen).inEntries()) {
                throw refusal(group.get(i).action() + " can only be the default action");
            }
            System.arraycopy(result(chosen, group.get(i).arguments()), 0, results, i * resultWords, resultWords);
        }
        Rule rule = rule(key, priority);
        int row = index.get(rule);
        if (row == 0 && index.size() >= spec.size()) {
            throw refusal("it is full, with " + spec.size() + " entries");
        }
        row = row == 0 ? newRow(rule) : row;
        write(row, results);
        if (spec.externs().selector()) {
            members = row < members.length ? members : Arrays.copyOf(members, 2 * row);
            members[row] = results;
        }
    }

    private int newRow(Rule rule) {
        int row = index.add(rule);
        resetCells.accept(row - 1);
        return row;
    }

    private void write(int row, long[] result) {
        System.arraycopy(result, 0, index.rows, row * index.stride, resultWords);
    }

    /** Removes an entry, and says whether it was there. */
    public boolean remove(List<Match> key, int priority) {
        checkMutable();
        Rule rule = rule(key, priority);
        int row = index.get(rule);
        if (row != 0) {
            index.remove(rule);
        }
        return row != 0;
    }

    /** Makes an entry idle once no packet has hit it for this long. An entry has the lowest number that was free. */
    public void setTimeout(int entry, Duration timeout) {
        if (entry < 0 || entry >= spec.size() || !timedRows().get(entry + 1)) {
            throw refusal("it has no entry " + entry);
        }
        touch(entry + 1);
        index.rows[(entry + 1) * index.stride + resultWords + 1] = timeout.toNanos() / 1000;
    }

    /** The numbers of the entries that are idle now. They stay in the table. */
    public List<Integer> idleEntries() {
        long now = micros.getAsLong();
        return timedRows().stream()
                .filter(row -> isIdle(row, now))
                .mapToObj(row -> row - 1)
                .toList();
    }

    private BitSet timedRows() {
        if (!spec.externs().idleTimeouts()) {
            throw refusal("it does not have support_timeout = true");
        }
        return ((NumberedIndex) index).usedRows;
    }

    private boolean isIdle(int row, long now) {
        int lastHit = row * index.stride + resultWords;
        return index.rows[lastHit + 1] > 0 && now - index.rows[lastHit] >= index.rows[lastHit + 1];
    }

    /** Sets the action that runs on a miss. */
    public void setDefault(String action, List<BigInteger> arguments) {
        int chosen = action(action);
        if (spec.constantDefault()) {
            throw refusal("its default action is const");
        }
        if (!spec.actions().get(chosen).asDefault()) {
            throw refusal(action + " cannot be the default action");
        }
        write(0, result(chosen, arguments));
    }

    /** The table's keys, actions and size. */
    public TableSpec spec() {
        return spec;
    }

    private void checkMutable() {
        if (spec.constantEntries() != null) {
            throw refusal("its entries are const");
        }
        if (spec.keys().isEmpty()) {
            throw refusal("it has no key, so it has only a default action");
        }
    }

    private int action(String name) {
        return withTableName(() -> Names.find("action", name, spec.actions(), TableSpec.Action::name));
    }

    private Rule rule(List<Match> key, int priority) {
        return withTableName(() -> new Rule(spec, key, priority));
    }

    private long[] result(int chosen, List<BigInteger> arguments) {
        TableSpec.Action action = spec.actions().get(chosen);
        if (arguments.size() != action.parameters().size()) {
            throw refusal(
                    action.name() + " takes " + action.parameters().size() + " arguments, not " + arguments.size());
        }
        long[] result = new long[resultWords];
        result[0] = chosen;
        int at = 1;
        for (int i = 0; i < arguments.size(); i++) {
            TableSpec.Parameter parameter = action.parameters().get(i);
            int width = parameter.width();
            BigInteger argument = arguments.get(i);
            Arithmetic.store(withTableName(() -> Rule.fitting(argument, width, parameter.name())), result, at, width);
            at += Arithmetic.words(width);
        }
        return result;
    }

    private IllegalArgumentException refusal(String cause) {
        return new IllegalArgumentException("table " + spec.name() + ": " + cause);
    }

    /** Adds the table's name to the message of a check that fails. */
    private <T> T withTableName(Supplier<T> check) {
        try {
            return check.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("table " + spec.name() + ": " + e.getMessage(), e);
        }
    }
}
