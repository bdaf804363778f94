package io.reachbench.p4.stf;

import io.reachbench.p4.runtime.Listener;
import io.reachbench.p4.runtime.Pipeline;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a program's digests and log messages until the test asks for them. A test need not ask. */
final class StfReports implements Listener {
    private final Queue<String> digests = new ArrayDeque<>();
    private final Queue<String> messages = new ArrayDeque<>();
    private final Consumer<String> lines;

    /** {@code lines} is given a line for each report. */
    StfReports(Consumer<String> lines) {
        this.lines = lines;
    }

    @Override
    public void digest(long receiver, List<BigInteger> fields) {
        String digest = text(receiver, fields);
        lines.accept("digest " + digest);
        digests.add(digest);
    }

    @Override
    public void log(String message) {
        lines.accept("log " + message);
        messages.add(message);
    }

    /** {@code expect_digest RECEIVER VALUE...}. Gives the failure, if the next digest is another. */
    Optional<String> expectDigest(StfReader words) {
        return compare("digest", text(words.unsigned32(), words.numbers()), digests.poll());
    }

    /** {@code expect_log TEXT}. */
    Optional<String> expectLog(StfReader words) {
        return compare("log message", words.text(), messages.poll());
    }

    /** {@code expect_idle TABLE ENTRY...} lists all the entries that are idle now. */
    static Optional<String> expectIdle(Pipeline pipeline, StfReader words) {
        List<Integer> idle = pipeline.table(words.next()).idleEntries();
        return compare(
                "list of idle entries",
                words.numbers().stream().sorted().toList().toString(),
                idle.toString());
    }

    private static String text(long receiver, List<BigInteger> fields) {
        return receiver
                + fields.stream().map(field -> " 0x" + field.toString(16)).collect(Collectors.joining());
    }

    private static Optional<String> compare(String what, String expected, @Nullable String found) {
        return expected.equals(found)
                ? Optional.empty()
                : Optional.of((found == null ? "there is no " + what : "the " + what + " is " + found) + ", expected "
                        + expected);
    }
}
