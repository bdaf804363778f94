package io.reachbench.p4.stf;

import io.reachbench.p4.runtime.Pipeline;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code check_counter NAME(INDEX) packets|bytes RELATION NUMBER}. */
record CounterCheck(String counter, int index, String unit, String relation, BigInteger expected) {
    private static final Pattern CONDITION = Pattern.compile("(packets|bytes)(==|!=|<=|>=|<|>)(.+)");

    /** Throws {@link IllegalArgumentException} if the rest of the line is malformed. */
    static CounterCheck read(StfReader words) {
        String counter = words.next();
        words.skip("(");
        int index = words.integer();
        words.skip(")");
        Matcher condition = CONDITION.matcher(words.rest());
        if (!condition.matches()) {
            throw new IllegalArgumentException("expected packets or bytes, one of == != < <= > >=, and a number");
        }
        return new CounterCheck(
                counter, index, condition.group(1), condition.group(2), StfReader.number(condition.group(3)));
    }

    Optional<String> failure(Pipeline pipeline) {
        Pipeline.Count count = pipeline.counter(counter, index);
        long found = unit.equals("packets") ? count.packets() : count.bytes();
        int order = BigInteger.valueOf(found).compareTo(expected);
        boolean holds = relation.equals("!=") ? order != 0 : relation.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
        return holds
                ? Optional.empty()
                : Optional.of("counter " + counter + "(" + index + ") has " + found + " " + unit + ", expected "
                        + relation + " " + expected);
    }
}
