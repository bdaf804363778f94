package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table, or a parser's value set, as the program declares it. A lookup takes the key's fields packed into one number,
 * and gives a row: the index of the action, followed by its arguments.
 *
 * @param sized whether the program gives the size
 * @param constantEntries null if the control plane fills the table
 */
public record TableSpec(
        String name,
        List<Key> keys,
        List<Action> actions,
        int size,
        boolean sized,
        Call defaultAction,
        boolean constantDefault,
        @Nullable List<Entry> constantEntries,
        Externs externs) {

    /** The one action of a value set's table. */
    public static final String IN_VALUE_SET = "in_value_set";

    public enum Kind {
        EXACT,
        LPM,
        TERNARY,
        OPTIONAL,
        RANGE
    }

    public record Key(String name, Kind kind, int width) {}

    public record Parameter(String name, int width) {}

    /** An action and the parameters that the control plane supplies. */
    public record Action(String name, List<Parameter> parameters, boolean inEntries, boolean asDefault) {
        public int argumentBits() {
            return parameters.stream().mapToInt(Parameter::width).sum();
        }

        public int argumentWords() {
            return parameters.stream()
                    .mapToInt(p -> Arithmetic.words(p.width()))
                    .sum();
        }
    }

    public record Call(int action, List<BigInteger> arguments) {}

    public record Entry(List<Match> key, Call call, int priority) {}

    /**
     * What a table's other properties attach to it.
     *
     * @param directArrays the numbers of its direct counter and meter, whose cells a new entry resets
     * @param indirect whether it has an action profile or selector
     * @param selector whether an entry may have several actions, among which a hash selects
     */
    public record Externs(List<Integer> directArrays, boolean indirect, boolean selector, boolean idleTimeouts) {
        public static final Externs NONE = new Externs(List.of(), false, false, false);
    }

    /** The table that holds a value set. */
    public static TableSpec valueSet(String name, int width, int size) {
        return new TableSpec(
                name,
                List.of(new Key("value", Kind.EXACT, width)),
                List.of(new Action(IN_VALUE_SET, List.of(), true, true)),
                size,
                true,
                new Call(0, List.of()),
                true,
                null,
                Externs.NONE);
    }

    /** Checks that the constant entries can be installed, and throws {@link IllegalArgumentException} if not. */
    public void validate() {
        new MatchTable(this, () -> 0, entry -> {});
    }

    /** The class that finds this table's rows. */
    public Class<? extends Index> indexClass() {
        List<Kind> inexact =
                keys.stream().map(Key::kind).filter(kind -> kind != Kind.EXACT).toList();
        if (inexact.isEmpty() && externs.equals(Externs.NONE)) {
            return HashIndex.class;
        }
        boolean intervals = inexact.equals(List.of(Kind.LPM)) || inexact.equals(List.of(Kind.RANGE));
        return intervals && keyWords() == 1 ? IntervalIndex.class : MaskIndex.class;
    }

    /** The lowest bit of a field in the packed key. Exact fields lie above the others, so that a prefix is an interval. */
    public int shift(int field) {
        boolean exact = keys.get(field).kind() == Kind.EXACT;
        int shift = 0;
        for (int i = 0; i < keys.size(); i++) {
            boolean otherExact = keys.get(i).kind() == Kind.EXACT;
            shift += (exact == otherExact ? i > field : exact) ? keys.get(i).width() : 0;
        }
        return shift;
    }

    public int keyBits() {
        return keys.stream().mapToInt(Key::width).sum();
    }

    public int keyWords() {
        return Arithmetic.words(keyBits());
    }

    public int resultWords() {
        return 1 + actions.stream().mapToInt(Action::argumentWords).max().orElse(0);
    }

    /** A row is the result, then the time of its last hit and its timeout if it has them, or else the key if it is hashed. */
    public int rowWords() {
        return resultWords() + (externs.idleTimeouts() ? 2 : 0) + (indexClass() == HashIndex.class ? keyWords() : 0);
    }
}
