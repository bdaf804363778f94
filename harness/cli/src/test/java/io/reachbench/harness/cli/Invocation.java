package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.harness.config.Catalog;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;

/** What a command did when it was run in this process, with the installed bindings. */
record Invocation(int status, String out, String err) {
    /** Each {@code {}} among the words stands for the next of the {@code values}, which may hold spaces. */
    static Invocation of(String words, Object... values) {
        ArrayDeque<Object> left = new ArrayDeque<>(List.of(values));
        String[] args = Arrays.stream(words.split(" ", -1))
                .map(word ->
                        word.contains("{}") ? word.replace("{}", left.remove().toString()) : word)
                .toArray(String[]::new);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = new Ycsb(Catalog.installed(), new Interruption(), new PrintWriter(out), new PrintWriter(err))
                .execute(args);
        return new Invocation(status, out.toString(), err.toString());
    }

    Invocation exits(int expected) {
        assertThat(status).as("exit status, after:%n%s%s", out, err).isEqualTo(expected);
        return this;
    }
}
