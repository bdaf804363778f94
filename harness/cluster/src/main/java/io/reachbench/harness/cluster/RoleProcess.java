package io.reachbench.harness.cluster;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.config.Installation;
import io.reachbench.harness.remote.Detached;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteControlPipe;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.net.Clock;
import io.reachbench.net.meter.KernelFiles;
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
import java.util.stream.Collectors;

/**
 * A process that was started to run some roles of one kind. An id can be given to another process once this one has
 * ended, so it is known by its id and start time together.
 *
 * @param rank processes are stopped in falling order of this
 * @param host where the roles run, if they have a place. The process is then their launcher, which holds them by a {@link RemoteControlPipe}
 */
public record RoleProcess(
        String kind, List<Integer> indexes, int rank, long pid, Instant started, Path log, Optional<String> host) {
    /** The last line in the log of a process that stopped as it should. */
    public static final String STOPPED = "stopped";

    /** The system works a start time out from its boot time, which moves a little as the clock is adjusted. */
    private static final Duration START_TOLERANCE = Duration.ofSeconds(2);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int LOG_TAIL_BYTES = 4096;
    private static final Duration RESEND = Duration.ofMillis(200);
    private static final int MAX_KILLS_SENT = 50;
    private static final String ERROR = "error: ";

    /** Starts {@code ycsb KIND}. A process with an {@code owner} ends when that does, however it ends. */
    static Process start(ClusterFile file, List<Site> sites, Path log, Optional<Long> owner) {
        List<String> arguments = new ArrayList<>(
                List.of(sites.get(0).kind(), "--cluster", file.path().toString()));
        if (sites.get(0).numbered()) {
            arguments.add(
                    "--id=" + sites.stream().map(site -> "" + site.index()).collect(Collectors.joining(",")));
        }
        Optional<RemoteHost> host = file.seating().hostOf(sites.get(0));
        try {
            if (host.isPresent()) {
                arguments.add("--briefed");
                return leashBeside(log)
                        .start(host.get(), arguments, file.briefing().toBytes(), log, owner.isEmpty());
            }
            owner.ifPresent(pid -> arguments.add("--owner=" + pid));
            Process process = Detached.start(Installation.child(arguments)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())));
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            throw new RunFailedException("cannot start " + ClusterStatus.name(sites) + ": " + e.getMessage(), e);
        } catch (RunFailedException noLogin) {
            leashBeside(log).remove();
            throw noLogin;
        }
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
            throw new RunFailedException(this + " ended without being killed: " + lastWords());
        }
    }

    /** Empty for a process that is the roles' own. */
    public Optional<RemoteControlPipe> leash() {
        return host.map(unused -> leashBeside(log));
    }

    /** Sends SIGTERM, and returns whether the process ended in time. */
    boolean stop(Duration limit) {
        handle().ifPresent(handle ->
                leash().ifPresentOrElse(leash -> leash.send(RemoteControlPipe.Signal.TERM), handle::destroy));
        return awaitEnd(limit);
    }

    /** Sends SIGKILL, and waits for the end. */
    public void kill() {
        // Ending the launcher kills the roles too, but does not tell when they have gone.
        leash().ifPresent(leash -> {
            for (int sent = 0; sent < MAX_KILLS_SENT && isAlive(); sent++) {
                leash.send(RemoteControlPipe.Signal.KILL);
                awaitEnd(RESEND);
            }
        });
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
        // A launcher's complaint does not look like ours, and the roles' other lines start with the time.
        boolean complaint = last.startsWith(ERROR) || (host.isPresent() && last.matches("\\D.*"));
        return (complaint ? last.replaceFirst("^" + ERROR, "").replaceFirst("\\.$", "") + ". " : "") + "See " + log;
    }

    @Override
    public String toString() {
        return "the " + kind + " process " + host.map(name -> "on host " + name).orElse("" + pid);
    }

    private static RemoteControlPipe leashBeside(Path log) {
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
            return new String(tail, Charset.defaultCharset())
                    .lines()
                    .filter(line -> !Logins.isGreeting(line))
                    .reduce("", (earlier, later) -> later);
        } catch (IOException unreadable) {
            return "";
        }
    }
}
