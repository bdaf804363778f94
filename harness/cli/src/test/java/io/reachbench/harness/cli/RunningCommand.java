package io.reachbench.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A process that a test has started. Closing it kills it. */
public final class RunningCommand implements AutoCloseable {
    private final Process process;
    private final Path outFile;
    private final Path errFile;

    RunningCommand(ProcessBuilder builder) {
        try {
            outFile = Files.createTempFile("reachbench-test", ".out");
            errFile = Files.createTempFile("reachbench-test", ".err");
            if (builder.redirectOutput().equals(Redirect.PIPE)) {
                builder.redirectOutput(outFile.toFile());
            }
            process = builder.redirectError(errFile.toFile()).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Writes to its standard input, which stays open. */
    void type(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Waits until what it has printed on either stream meets the condition. Fails if it ends before that. */
    void awaitPrinted(Predicate<String> condition) {
        Polling.await().until(() -> !isAlive() || condition.test(printed()));
        assertThat(printed()).matches(condition);
    }

    void awaitPrinted(String text) {
        awaitPrinted(printed -> printed.contains(text));
    }

    /** Sends a signal, named as in {@code "TERM"}. */
    void signal(String name) {
        Launch.of(List.of("sh", "-c", "kill -" + name + " " + process.pid()))
                .run()
                .exits(0);
    }

    /** Sends SIGKILL, unless it has ended, and waits for its end. */
    CommandResult kill() {
        process.destroyForcibly().onExit().join();
        return finish();
    }

    /** Waits for its end, for as long as the test's own timeout allows. */
    public CommandResult finish() {
        try {
            return new CommandResult(process.waitFor(), read(outFile), read(errFile));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("it had not ended, after:\n" + printed(), e);
        }
    }

    CommandResult finishWithin(Duration limit) throws InterruptedException {
        assertThat(process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS))
                .as("ended, after:%n%s", printed())
                .isTrue();
        return finish();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        try {
            Files.deleteIfExists(outFile);
            Files.deleteIfExists(errFile);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String printed() {
        return read(outFile) + read(errFile);
    }

    /** Unlike {@code Files.readString}, this accepts a character of which only a part has been written. */
    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
