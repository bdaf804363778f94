package io.reachbench.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Where a parent shell records a program's exit status, for a reader that did not start it. The first line is the
 * shell's process id. The last is the status, once the program has ended.
 */
public record ExitStatusFile(Path path) {
    /** The subshell keeps the program's errors, while the shell's own report of a signal is dropped. */
    private static final String SCRIPT =
            "echo $$ >\"$0\"; exec 2>/dev/null; (exec \"$@\" 2>&1); status=$?; echo $status >>\"$0\"; exit $status";

    private static final Duration RECORD_LIMIT = Duration.ofSeconds(5);
    private static final long POLL_NANOS = 1_000_000;

    /** Runs the command under such a shell, which merges its errors into its output and ends with its status. */
    public ProcessBuilder recording(ProcessBuilder command) {
        command.command()
                .addAll(
                        0,
                        List.of("/bin/sh", "-c", SCRIPT, path.toAbsolutePath().toString()));
        return command.redirectErrorStream(true);
    }

    /** The program that a {@link #recording} shell runs, or the shell itself if the program has ended already. */
    public static ProcessHandle programOf(ChildProcess shell) {
        shell.awaitExit(
                Duration.ofMinutes(1), () -> shell.handle().children().findAny().isPresent());
        return shell.handle().children().findAny().orElse(shell.handle());
    }

    /** Waits for the shell of a program that has ended. Empty if nothing was recorded, as when the shell was killed too. */
    public Optional<Integer> await() {
        long deadline = System.nanoTime() + RECORD_LIMIT.toNanos();
        Optional<ProcessHandle> shell = numbers().stream().findFirst().flatMap(ProcessHandle::of);
        while (shell.flatMap(process -> process.info().command()).isPresent() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        return numbers().stream().skip(1).reduce((earlier, later) -> later);
    }

    public void remove() {
        var unused = path.toFile().delete();
    }

    private List<Integer> numbers() {
        try {
            return Files.readAllLines(path).stream().map(Integer::valueOf).toList();
        } catch (IOException | NumberFormatException unrecorded) {
            return List.of();
        }
    }
}
