package io.reachbench.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

/** The exit status of a command, and what it printed. */
public record CommandResult(int status, String out, String err) {
    /** Fails, with all that the command printed, if it had another status. */
    public CommandResult exits(int expected) {
        assertThat(status).as("exit status, after:%n%s", printed()).isEqualTo(expected);
        return this;
    }

    /** Standard output, then standard error. */
    public String printed() {
        return out + err;
    }

    /** The value of the YCSB row that starts so, as in {@code "[READ], Operations"}. */
    double row(String start) {
        return out.lines()
                .filter(line -> line.startsWith(start + ", "))
                .map(line -> Double.parseDouble(line.substring(start.length() + 2)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + start + " in\n" + printed()));
    }
}
