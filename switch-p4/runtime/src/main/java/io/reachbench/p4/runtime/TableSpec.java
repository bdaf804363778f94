package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as the program declares it. A lookup reads the key fields from consecutive words at {@code keyAddress}, and
 * writes the index of the chosen action, followed by its arguments, at {@code resultAddress}.
 *
 * @param constantEntries null if the control plane fills the table
 */
public record TableSpec(
        String name,
        List<Key> keys,
        List<Action> actions,
        int size,
        Call defaultAction,
        boolean constantDefault,
        @Nullable List<Entry> constantEntries,
        int keyAddress,
        int resultAddress) {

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
     * Checks that the constant entries can be installed.
     *
     * @throws IllegalArgumentException if not
     */
    public void validate() {
        // The constructor installs them, and throws if it cannot.
        new MatchTable(this);
    }

    public int keyWords() {
        return keys.stream().mapToInt(key -> Arithmetic.words(key.width())).sum();
    }

    public int resultWords() {
        return resultWords(actions);
    }

    public static int resultWords(List<Action> actions) {
        return 1 + actions.stream().mapToInt(Action::argumentWords).max().orElse(0);
    }
}
