package io.reachbench.harness.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.Installation;
import io.reachbench.net.Clock;
import io.reachbench.net.cluster.Site;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A process that was started to run some roles of one kind. An id can be given to another process once this one has
 * ended, so it is known by its id and start time together.
 *
 * @param rank processes are stopped in falling order of this
 */
public record RoleProcess(String kind, List<Integer> indexes, int rank, long pid, Instant started, Path log) {
    /** The last line in the log of a process that stopped as it should. */
    public static final String STOPPED = "stopped";

    /** The system works a start time out from its boot time, which moves a little as the clock is adjusted. */
    private static final Duration START_TOLERANCE = Duration.ofSeconds(2);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int LOG_TAIL_BYTES = 4096;
    private static final String ERROR = "error: ";

    /** Starts {@code ycsb KIND}. A process with an {@code owner} ends when that does, however it ends. */
    static Process start(ClusterFile file, List<Site> sites, Path log, Optional<Long> owner) {
        List<String> arguments = new ArrayList<>(
                List.of(sites.get(0).kind(), "--cluster", file.path().toString()));
        if (sites.get(0).numbered()) {
            arguments.add(
                    "--id=" + sites.stream().map(site -> "" + site.index()).collect(Collectors.joining(",")));
        }
        owner.ifPresent(pid -> arguments.add("--owner=" + pid));
        ProcessBuilder builder = Installation.child(arguments)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        // In a session of their own, the roles are not all stopped at once by a Ctrl-C that was meant for a script.
        Stream.of("/usr/bin/setsid", "/bin/setsid")
                .filter(tool -> new File(tool).canExecute())
                .findFirst()
                .ifPresent(tool -> builder.command().add(0, tool));
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            throw new RunFailedException("cannot start " + Census.name(sites) + ": " + e.getMessage(), e);
        }
    }

    public boolean hosts(Site site) {
        return site.kind().equals(kind) && indexes.contains(site.index());
    }

    public boolean isAlive() {
        return handle().isPresent();
    }

    /** Sends SIGTERM, and returns whether the process ended in time. */
    boolean stop(Duration limit) {
        handle().ifPresent(ProcessHandle::destroy);
        return awaitEnd(limit);
    }

    /** Sends SIGKILL, and waits for the end. */
    public void kill() {
        handle().ifPresent(ProcessHandle::destroyForcibly);
        if (!awaitEnd(Duration.ofMinutes(1))) {
            throw new RunFailedException(this + " is still there a minute after SIGKILL");
        }
    }

    boolean stoppedCleanly() {
        return lastLine().endsWith(" " + STOPPED);
    }

    /** Why it ended, as far as its log says. */
    public String lastWords() {
        String last = lastLine();
        return (last.startsWith(ERROR) ? last.substring(ERROR.length()) + ". " : "") + "See " + log;
    }

    @Override
    public String toString() {
        return "the " + kind + " process " + pid;
    }

    private Optional<ProcessHandle> handle() {
        return ProcessHandle.of(pid).filter(handle -> {
            ProcessHandle.Info info = handle.info();
            // One that has ended but has not been reaped has no command.
            return info.command().isPresent()
                    && info.startInstant()
                            .filter(at -> Duration.between(at, started).abs().compareTo(START_TOLERANCE) <= 0)
                            .isPresent();
        });
    }

    private boolean awaitEnd(Duration limit) {
        long deadline = Clock.SYSTEM.nanos() + limit.toNanos();
        while (isAlive() && Clock.SYSTEM.nanos() < deadline) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        return !isAlive();
    }

    private String lastLine() {
        try (RandomAccessFile in = new RandomAccessFile(log.toFile(), "r")) {
            byte[] tail = new byte[(int) Math.min(in.length(), LOG_TAIL_BYTES)];
            in.seek(in.length() - tail.length);
            in.readFully(tail);
            return new String(tail, Charset.defaultCharset()).lines().reduce("", (earlier, later) -> later);
        } catch (IOException unreadable) {
            return "";
        }
    }
}
