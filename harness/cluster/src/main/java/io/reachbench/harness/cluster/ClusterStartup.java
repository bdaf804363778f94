package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.client.rack.AbsentClient;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.remote.HostCheck;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.process.ChildProcess;
import io.reachbench.process.ExitStatusFile;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient.Answer;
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
public final class ClusterStartup {
    /** A server may have a long log to replay. */
    private static final Duration READY_LIMIT = Duration.ofMinutes(5);

    private static final Duration REMINDER_INTERVAL = Duration.ofSeconds(15);
    private static final Duration STATUS_TIMEOUT = Duration.ofMillis(300);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int EXIT_BAD_INPUT = 2;

    /** Most starts are over by then, and so never look for dead clients. */
    private static final long REPLAY_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** How many checks in a row must miss a client. A new controller may not have heard from a live one yet. */
    private static final int MISSES_BEFORE_REPLAY = 4;

    /** What to do about dead clients whose records are out of reach. */
    public enum LostClients {
        REFUSE,
        DISCARD
    }

    private record Group(String kind, Optional<RemoteHost> host, int ip, int number) {}

    private final ClusterFile file;
    private final RunDirectory directory;
    private final Optional<Long> owner;
    private final RunObserver observer;
    private final Map<RoleProcess, ChildProcess> started = new LinkedHashMap<>();
    private final long began = Clock.SYSTEM.nanos();
    private final LostClients lostClients;
    private int reminders;
    private int misses;

    ClusterStartup(
            ClusterFile file,
            RunDirectory directory,
            Optional<Long> owner,
            LostClients lostClients,
            RunObserver observer) {
        this.lostClients = lostClients;
        this.file = file;
        this.directory = directory;
        this.owner = owner;
        this.observer = observer;
    }

    /**
     * Brings the cluster up, or else stops what it has started and throws. Roles without an owner that only wait for a
     * dead client's records are left running, so that another machine can replay those.
     *
     * @param owner a process that the new roles must not outlive
     * @return the processes that have been started for this cluster, now or earlier
     */
    public static List<RoleProcess> up(
            ClusterFile file, Optional<Long> owner, LostClients lostClients, RunObserver observer) {
        try (RunDirectory directory = RunDirectory.open(file.runDirectory())) {
            new ClusterStartup(file, directory, owner, lostClients, observer).bringUp();
            return directory.processes();
        }
    }

    void bringUp() {
        file.makeTokenIfMissing();
        List<Site> silent = ClusterStatus.take(file, file.plan().sites(), STATUS_TIMEOUT)
                .requireNoneForeign()
                .silent();
        List<Site> missing = silent.stream()
                .filter(site -> directory.processes().stream().noneMatch(known -> known.hosts(site) && known.isAlive()))
                .toList();
        List<RoleProcess> dead = directory.processes().stream()
                .filter(process -> !process.isAlive())
                .toList();
        List<RemoteHost> hosts = missing.stream()
                .flatMap(site -> file.placement().hostOf(site).stream())
                .toList();
        if (!hosts.isEmpty()) {
            HostDescriptions.add(file.runDirectory(), HostCheck.of(hosts, observer::stopRequested));
        }
        List<AbsentClient> absent;
        try {
            Logins.forEach(groups(missing), this::start, observer::stopRequested);
            // A role's readiness says something of the others only once they all listen.
            awaitListening(silent);
            absent = awaitReady();
        } catch (RuntimeException e) {
            killStarted();
            throw e;
        }
        if (!absent.isEmpty() && owner.isPresent()) {
            killStarted();
        } else {
            dead.forEach(directory::remove);
        }
        if (!absent.isEmpty()) {
            throw new RunFailedException(ClientReplay.explain(absent));
        }
    }

    private Collection<List<Site>> groups(List<Site> sites) {
        int processes = file.processes();
        Map<Group, List<Site>> groups = new LinkedHashMap<>();
        for (Site site : sites) {
            Group group = new Group(
                    site.kind(), file.placement().hostOf(site), Address.ip(site.address()), site.index() % processes);
            groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(site);
        }
        return groups.values();
    }

    private void start(List<Site> sites) {
        Site first = sites.get(0);
        Path log = directory.logOf(first.kind(), first.index());
        register(sites, log, RoleProcess.start(file, sites, log, owner));
    }

    private synchronized void register(List<Site> sites, Path log, ChildProcess shell) {
        Site first = sites.get(0);
        ProcessHandle child = ExitStatusFile.programOf(shell);
        RoleProcess process = new RoleProcess(
                first.kind(),
                sites.stream().map(Site::index).toList(),
                file.plan().sites().indexOf(first),
                child.pid(),
                child.info().startInstant().orElseGet(Instant::now),
                log,
                file.placement().hostOf(first).map(RemoteHost::name));
        started.put(process, shell);
        directory.add(process);
        observer.step("Starting " + (sites.size() == 1 ? first.name() : sites.size() + " " + first.kind() + "s")
                + process.host().map(host -> " on " + host).orElse(" as process " + child.pid())
                + MetricsServer.addressOf(file, first)
                        .map(address -> ", with http://" + Address.text(address) + "/metrics")
                        .orElse(""));
    }

    private void awaitListening(List<Site> sites) {
        List<Site> waiting = new ArrayList<>(sites);
        while (!waiting.isEmpty()) {
            poll(waiting, answer -> true);
        }
    }

    /** Returns nothing once all are ready, or else the clients whose records they need and cannot have. */
    private List<AbsentClient> awaitReady() {
        List<Site> waiting = new ArrayList<>(file.plan().sites());
        long nextReplay = Clock.SYSTEM.nanos() + REPLAY_INTERVAL_NANOS;
        while (!waiting.isEmpty()) {
            poll(waiting, answer -> answer.notReadyReason().isEmpty());
            if (!waiting.isEmpty() && Clock.SYSTEM.nanos() > nextReplay) {
                List<AbsentClient> absent = replay();
                if (!absent.isEmpty()) {
                    return absent;
                }
                nextReplay = Clock.SYSTEM.nanos() + REPLAY_INTERVAL_NANOS;
            }
        }
        return List.of();
    }

    private List<AbsentClient> replay() {
        ClientReplay replay = new ClientReplay(file, observer);
        misses = replay.here().isEmpty() ? 0 : misses + 1;
        List<AbsentClient> absent = misses < MISSES_BEFORE_REPLAY ? List.of() : replay.everywhere();
        if (absent.isEmpty() || lostClients == LostClients.REFUSE) {
            return absent;
        }
        replay.discard(absent);
        return List.of();
    }

    /** Asks the roles once. One that satisfies {@code wanted} is taken off the list, and not asked again. */
    private void poll(List<Site> waiting, Predicate<Answer> wanted) {
        ClusterStatus status =
                ClusterStatus.take(file, List.copyOf(waiting), STATUS_TIMEOUT).requireNoneForeign();
        started.forEach(ClusterStartup::requireRunning);
        waiting.removeIf(site -> status.of(site).filter(wanted).isPresent());
        if (!waiting.isEmpty()) {
            keepWaiting(status.notReadyReason().orElse(""));
        }
    }

    private void keepWaiting(String problem) {
        long waited = Clock.SYSTEM.nanos() - began;
        if (observer.stopRequested() || waited > READY_LIMIT.toNanos()) {
            throw new RunFailedException("the cluster did not become ready: " + problem);
        } else if (waited > (reminders + 1) * REMINDER_INTERVAL.toNanos()) {
            reminders++;
            observer.warn("Still waiting: " + problem + ".");
        }
        LockSupport.parkNanos(PAUSE_NANOS);
    }

    private static void requireRunning(RoleProcess process, ChildProcess shell) {
        if (!shell.isAlive()) {
            String message = process + " " + process.describeExit();
            throw shell.exitStatus() == EXIT_BAD_INPUT
                    ? new BadInputException(message)
                    : new RunFailedException(message);
        }
    }

    /** A cluster that never became ready could not finish a write-back, and every role survives being killed. */
    private void killStarted() {
        started.forEach((process, shell) -> {
            process.kill();
            shell.kill();
            directory.remove(process);
        });
    }
}
