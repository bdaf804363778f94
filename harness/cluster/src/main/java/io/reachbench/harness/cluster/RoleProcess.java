package io.reachbench.harness.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteControlPipe;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.net.Clock;
import io.reachbench.net.meter.KernelFiles;
import io.reachbench.process.ChildProcess;
import io.reachbench.process.ExitStatusFile;
import io.reachbench.runtime.cluster.Site;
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
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A process that was started to run some roles of one kind. An id can be given to another process once this one has
 * ended, so it is known by its id and start time together.
 *
 * @param rank processes are stopped in falling order of this
 * @param host where the roles run, if they have a place. The process is then their launcher, which controls them
 *     through a {@link RemoteControlPipe}
 */
public record RoleProcess(
        String kind, List<Integer> indexes, int rank, long pid, Instant started, Path log, Optional<String> host) {
    /** The exit status of a JVM that has shut down on SIGTERM. Roles that cannot stop cleanly end with another. */
    private static final int CLEAN_STOP = 128 + 15;

    /** The system works a start time out from its boot time, which moves a little as the clock is adjusted. */
    private static final Duration START_TOLERANCE = Duration.ofSeconds(2);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int LOG_TAIL_BYTES = 4096;
    private static final Duration RESEND = Duration.ofMillis(200);
    private static final int MAX_KILLS_SENT = 50;
    private static final String ERROR = "error: ";

    /**
     * Starts {@code ycsb KIND}, and returns the shell that records its exit status. A process with an {@code owner}
     * ends when that does, however it ends.
     */
    static ChildProcess start(ClusterFile file, List<Site> sites, Path log, Optional<Long> owner) {
        List<String> arguments = new ArrayList<>(file.withPlugins(
                List.of(sites.get(0).kind(), "--cluster", file.path().toString(), "--fail-unclean-stop")));
        if (sites.get(0).numbered()) {
            arguments.add(
                    "--id=" + sites.stream().map(site -> "" + site.index()).collect(Collectors.joining(",")));
        }
        Function<ProcessBuilder, ChildProcess> starter = command -> {
            command.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
            ChildProcess shell = ChildProcess.start(
                    ClusterStatus.name(sites),
                    ChildProcess.detached(statusFileOf(log).recording(command)));
            shell.closeInput();
            return shell;
        };
        Optional<RemoteHost> host = file.placement().hostOf(sites.get(0));
        if (host.isEmpty()) {
            owner.ifPresent(pid -> arguments.add("--owner=" + pid));
            return starter.apply(Installation.child(arguments));
        }
        arguments.add("--config-on-input");
        try {
            return controlPipeOf(log)
                    .start(host.get(), arguments, file.remoteConfig().toBytes(), owner.isEmpty(), starter);
        } catch (RunFailedException noLogin) {
            removeControlFiles(log);
            throw noLogin;
        }
    }

    /** Removes what lies beside the log of a process that has ended. */
    static void removeControlFiles(Path log) {
        controlPipeOf(log).remove();
        statusFileOf(log).remove();
    }

    public boolean hosts(Site site) {
        return site.kind().equals(kind) && indexes.contains(site.index());
    }

    public boolean isAlive() {
        return handle().isPresent();
    }

    /** Throws if it has ended. */
    public void requireAlive() {
        if (!isAlive()) {
            throw new RunFailedException(this + " was not killed, but " + describeExit());
        }
    }

    /** Empty unless the roles are on a host. */
    public Optional<RemoteControlPipe> controlPipe() {
        return host.map(unused -> controlPipeOf(log));
    }

    /** Sends SIGTERM, and returns whether the process ended in time. */
    boolean stop(Duration limit) {
        handle().ifPresent(handle ->
                controlPipe().ifPresentOrElse(pipe -> pipe.send(RemoteControlPipe.Signal.TERM), handle::destroy));
        return awaitEnd(limit);
    }

    /** Sends SIGKILL, and waits for the end. */
    public void kill() {
        // Ending the launcher kills the roles too, but does not tell when they have gone.
        controlPipe().ifPresent(pipe -> {
            for (int sent = 0; sent < MAX_KILLS_SENT && isAlive(); sent++) {
                pipe.send(RemoteControlPipe.Signal.KILL);
                awaitEnd(RESEND);
            }
        });
        handle().ifPresent(ProcessHandle::destroyForcibly);
        if (!awaitEnd(Duration.ofMinutes(1))) {
            throw new RunFailedException(this + " is still there a minute after SIGKILL");
        }
        // Leaves no shell behind.
        var unused = statusFileOf(log).await();
    }

    /** Whether it ended as it should after {@link #stop}. */
    boolean stoppedCleanly() {
        return statusFileOf(log).await().equals(Optional.of(CLEAN_STOP));
    }

    /** How it ended, and why if its log says. It completes "the server process 42 ...". */
    public String describeExit() {
        String status = statusFileOf(log)
                .await()
                .map(number -> " with status " + number)
                .orElse("");
        String last = lastLine();
        // A launcher's error does not look like ours, and the roles' other lines start with the time or are indented.
        boolean isError = last.startsWith(ERROR) || (host.isPresent() && last.matches("[^\\d\\s].*"));
        return "ended" + status
                + (isError ? ": " + last.replaceFirst("^" + ERROR, "").replaceFirst("\\.$", "") : "") + ". See " + log;
    }

    @Override
    public String toString() {
        return "the " + kind + " process " + host.map(name -> "on host " + name).orElse("" + pid);
    }

    private static ExitStatusFile statusFileOf(Path log) {
        return new ExitStatusFile(Path.of(log + ".status"));
    }

    private static RemoteControlPipe controlPipeOf(Path log) {
        return new RemoteControlPipe(Path.of(log + ".pipe"));
    }

    /** One that is ending, or has ended but has not been reaped, has no command. */
    private Optional<ProcessHandle> handle() {
        return listed().filter(handle -> handle.info().command().isPresent());
    }

    private Optional<ProcessHandle> listed() {
        return ProcessHandle.of(pid)
                .filter(handle -> handle.info()
                        .startInstant()
                        .filter(at -> Duration.between(at, started).abs().compareTo(START_TOLERANCE) <= 0)
                        .isPresent());
    }

    private boolean awaitEnd(Duration limit) {
        long deadline = Clock.SYSTEM.nanos() + limit.toNanos();
        while (!hasEnded() && Clock.SYSTEM.nanos() < deadline) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        return hasEnded();
    }

    private boolean hasEnded() {
        return !isAlive() && !(listed().isPresent() && hasRunningThreads());
    }

    /** On Linux, a process loses its command with its first thread, but keeps its locks and ports until its last has ended. */
    private boolean hasRunningThreads() {
        String status = KernelFiles.read(Path.of("/proc", "" + pid, "status"));
        boolean onlyAZombieIsLeft = status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n");
        return !status.isEmpty() && !onlyAZombieIsLeft;
    }

    private String lastLine() {
        try (RandomAccessFile in = new RandomAccessFile(log.toFile(), "r")) {
            byte[] tail = new byte[(int) Math.min(in.length(), LOG_TAIL_BYTES)];
            in.seek(in.length() - tail.length);
            in.readFully(tail);
            return Logins.lastLine(new String(tail, Charset.defaultCharset()));
        } catch (IOException unreadable) {
            return "";
        }
    }
}
