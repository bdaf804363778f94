package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.harness.experiment.Observer;
import io.reachbench.harness.remote.Computer;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.Survey;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.net.cluster.Inquiry.Answer;
import io.reachbench.net.cluster.Site;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Starts the roles of a cluster that are not running, and waits until every role says that it is ready. */
public final class Startup {
    /** A server may have a long log to replay. */
    private static final Duration READY_LIMIT = Duration.ofMinutes(5);

    private static final Duration SLOW = Duration.ofSeconds(15);
    private static final Duration LOOK = Duration.ofMillis(300);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int EXIT_BAD_INPUT = 2;

    private record Group(String kind, Optional<Computer> host, int ip, int number) {}

    private final ClusterFile file;
    private final RunDirectory directory;
    private final Optional<Long> owner;
    private final Observer observer;
    private final Map<RoleProcess, Process> started = new LinkedHashMap<>();
    private final long began = Clock.SYSTEM.nanos();
    private int reminders;

    Startup(ClusterFile file, RunDirectory directory, Optional<Long> owner, Observer observer) {
        this.file = file;
        this.directory = directory;
        this.owner = owner;
        this.observer = observer;
    }

    /**
     * Brings the cluster up, or else stops what it has started and throws.
     *
     * @param owner a process that the new roles must not outlive
     * @return the processes that have been started for this cluster, now or earlier
     */
    public static List<RoleProcess> up(ClusterFile file, Optional<Long> owner, Observer observer) {
        try (RunDirectory directory = RunDirectory.open(file.runDirectory())) {
            new Startup(file, directory, owner, observer).bringUp();
            return directory.processes();
        }
    }

    void bringUp() {
        file.makeTokenIfMissing();
        List<Site> silent = Census.take(file, file.plan().sites(), LOOK)
                .requireNoneForeign()
                .silent();
        List<Site> missing = silent.stream()
                .filter(site -> directory.processes().stream().noneMatch(known -> known.hosts(site) && known.isAlive()))
                .toList();
        List<RoleProcess> dead = directory.processes().stream()
                .filter(process -> !process.isAlive())
                .toList();
        List<Computer> hosts = missing.stream()
                .flatMap(site -> file.seating().hostOf(site).stream())
                .toList();
        if (!hosts.isEmpty()) {
            Machines.add(file.runDirectory(), Survey.of(hosts, observer::stopRequested));
        }
        try {
            Logins.forEach(groups(missing), this::start, observer::stopRequested);
            // A role's readiness says something of the others only once they all listen.
            await(silent, answer -> true);
            await(file.plan().sites(), answer -> answer.obstacle().isEmpty());
        } catch (RuntimeException e) {
            undo();
            throw e;
        }
        dead.forEach(directory::remove);
    }

    private Collection<List<Site>> groups(List<Site> sites) {
        int processes = file.processes();
        Map<Group, List<Site>> groups = new LinkedHashMap<>();
        for (Site site : sites) {
            Group group = new Group(
                    site.kind(), file.seating().hostOf(site), Address.ip(site.address()), site.index() % processes);
            groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(site);
        }
        return groups.values();
    }

    private void start(List<Site> sites) {
        Site first = sites.get(0);
        Path log = directory.logOf(first.kind(), first.index());
        register(sites, log, RoleProcess.start(file, sites, log, owner));
    }

    private synchronized void register(List<Site> sites, Path log, Process child) {
        Site first = sites.get(0);
        RoleProcess process = new RoleProcess(
                first.kind(),
                sites.stream().map(Site::index).toList(),
                file.plan().sites().indexOf(first),
                child.pid(),
                child.info().startInstant().orElseGet(Instant::now),
                log,
                file.seating().hostOf(first).map(Computer::name));
        started.put(process, child);
        directory.add(process);
        observer.step("Starting " + (sites.size() == 1 ? first.name() : sites.size() + " " + first.kind() + "s")
                + process.host().map(host -> " on " + host).orElse(" as process " + child.pid())
                + MetricsServer.addressOf(file, first)
                        .map(address -> ", with http://" + Address.text(address) + "/metrics")
                        .orElse(""));
    }

    /** Asks each role until it satisfies {@code wanted}, and then leaves it in peace. */
    private void await(List<Site> sites, Predicate<Answer> wanted) {
        List<Site> waiting = new ArrayList<>(sites);
        while (!waiting.isEmpty()) {
            Census census = Census.take(file, List.copyOf(waiting), LOOK).requireNoneForeign();
            started.forEach(Startup::requireRunning);
            waiting.removeIf(site -> census.of(site).filter(wanted).isPresent());
            if (!waiting.isEmpty()) {
                keepWaiting(census.obstacle().orElse(""));
            }
        }
    }

    private void keepWaiting(String obstacle) {
        long waited = Clock.SYSTEM.nanos() - began;
        if (observer.stopRequested() || waited > READY_LIMIT.toNanos()) {
            throw new RunFailedException("the cluster did not become ready: " + obstacle);
        } else if (waited > (reminders + 1) * SLOW.toNanos()) {
            reminders++;
            observer.warn("Still waiting: " + obstacle + ".");
        }
        LockSupport.parkNanos(PAUSE_NANOS);
    }

    private static void requireRunning(RoleProcess process, Process child) {
        if (!child.isAlive()) {
            String message = process + " ended with status " + child.exitValue() + ": " + process.lastWords();
            throw child.exitValue() == EXIT_BAD_INPUT
                    ? new BadInputException(message)
                    : new RunFailedException(message);
        }
    }

    /** A cluster that never became ready could not finish a write-back, and every role survives being killed. */
    private void undo() {
        started.forEach((process, child) -> {
            process.kill();
            child.destroyForcibly();
            child.onExit().join();
            directory.remove(process);
        });
    }
}
