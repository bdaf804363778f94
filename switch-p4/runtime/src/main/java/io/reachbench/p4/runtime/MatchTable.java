package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;

/**
 * A table of one pipeline. The public methods are the control plane's: they take an action's full name or a unique dotted
 * suffix, and throw {@link IllegalArgumentException}, changing nothing, if their arguments do not fit the table.
 */
public final class MatchTable {
    private final TableSpec spec;
    private final int keyWords;
    private final int resultWords;
    private final Index index;
    private long[] defaultResult;

    MatchTable(TableSpec spec) {
        this.spec = spec;
        keyWords = spec.keyWords();
        resultWords = spec.resultWords();
        index = spec.keys().stream().allMatch(key -> key.kind() == TableSpec.Kind.EXACT)
                ? new HashIndex(keyWords, resultWords)
                : new RuleIndex(spec);
        defaultResult =
                result(spec.defaultAction().action(), spec.defaultAction().arguments());
        if (spec.constantEntries() != null) {
            for (TableSpec.Entry entry : spec.constantEntries()) {
                index.put(
                        rule(entry.key(), entry.priority()),
                        result(entry.call().action(), entry.call().arguments()));
            }
            if (spec.constantEntries().size() != index.size()) {
                throw refusal("two entries have the same key");
            }
        }
    }

    boolean lookup(long[] memory) {
        int resultAddress = spec.resultAddress();
        if (keyWords > 0 && index.lookup(memory, spec.keyAddress(), resultAddress)) {
            return true;
        }
        for (int i = 0; i < defaultResult.length; i++) {
            memory[resultAddress + i] = defaultResult[i];
        }
        return false;
    }

    /**
     * Adds an entry, or replaces the one with the same key and priority. Refused if the table is full.
     *
     * @param priority among overlapping entries the <em>lowest</em> number wins, as in BMv2's own API; ignored unless
     *     the table has a ternary, optional or range key
     */
    public void add(List<Match> key, String action, List<BigInteger> arguments, int priority) {
        checkMutable();
        int chosen = action(action);
        if (!spec.actions().get(chosen).inEntries()) {
            throw refusal(action + " can only be the default action");
        }
        Rule rule = rule(key, priority);
        if (index.size() >= spec.size() && !index.contains(rule)) {
            throw refusal("it is full, with " + spec.size() + " entries");
        }
        index.put(rule, result(chosen, arguments));
    }

    /** Removes an entry, and says whether it was there. */
    public boolean remove(List<Match> key, int priority) {
        checkMutable();
        return index.remove(rule(key, priority));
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
        defaultResult = result(chosen, arguments);
    }

    /** The table's keys, actions and size. */
    public TableSpec spec() {
        return spec;
    }

    private void checkMutable() {
        if (spec.constantEntries() != null) {
            throw refusal("its entries are const");
        }
        if (keyWords == 0) {
            throw refusal("it has no key, so it has only a default action");
        }
    }

    private int action(String name) {
        return withTableName(() -> Names.find("action", name, spec.actions(), TableSpec.Action::name));
    }

    private Rule rule(List<Match> key, int priority) {
        return withTableName(() -> new Rule(spec, keyWords, key, priority));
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
