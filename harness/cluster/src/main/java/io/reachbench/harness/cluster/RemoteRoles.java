package io.reachbench.harness.cluster;

import io.reachbench.api.Role;
import io.reachbench.net.Clock;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import io.reachbench.runtime.threads.CountedRole;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The counters of roles in other processes. Reading one role's asks them all, and the others' answers serve the reads
 * that follow at once, so that a sample of the cluster is of one moment.
 */
final class RemoteRoles {
    private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** For a role that was silent last time. The full wait would hold up every reading for as long as it is down. */
    private static final Duration SILENT_ROLE_TIMEOUT = Duration.ofMillis(50);

    private final ClusterFile file;
    private final List<Site> sites;
    private final Consumer<String> warnings;
    private final Map<Site, CounterHistory> histories = new HashMap<>();
    private final Set<Site> unread = new HashSet<>();
    private final Set<String> losses = new LinkedHashSet<>();
    private List<Site> silent = List.of();
    private long askedAt;

    /** Of the roles that answered {@code status}. */
    RemoteRoles(ClusterStatus status, Consumer<String> warnings) {
        file = status.file();
        sites = status.asked().stream().filter(status.answers()::containsKey).toList();
        status.answers().forEach((site, answer) -> histories.put(site, new CounterHistory(answer)));
        this.warnings = warnings;
    }

    List<Role> roles() {
        return sites.stream()
                .<Role>map(site -> new CountedRole(site.kind(), site.index(), List.of(() -> read(site))))
                .toList();
    }

    /** A sentence for each time that a role was found silent or restarted. */
    synchronized List<String> losses() {
        return List.copyOf(losses);
    }

    private synchronized Map<String, Long> read(Site site) {
        if (!unread.contains(site) || Clock.SYSTEM.nanos() - askedAt > FRESH_NANOS) {
            askAll();
        }
        unread.remove(site);
        return history(site).counters();
    }

    private void askAll() {
        List<Site> expected =
                sites.stream().filter(site -> !silent.contains(site)).toList();
        Map<Site, Answer> answers = new HashMap<>(
                ClusterStatus.take(file, expected, ClusterStatus.TIMEOUT).answers());
        answers.putAll(ClusterStatus.take(file, silent, SILENT_ROLE_TIMEOUT).answers());
        askedAt = Clock.SYSTEM.nanos();
        unread.addAll(sites);
        silent = sites.stream().filter(site -> !answers.containsKey(site)).toList();
        List<Site> restarted = new ArrayList<>();
        for (Site site : sites) {
            if (answers.containsKey(site) && history(site).add(answers.get(site))) {
                restarted.add(site);
            }
        }
        if (!answers.keySet().containsAll(expected)) {
            lose("no answer from " + ClusterStatus.name(silent));
            // The run may end, or give up, before an operation has used up its retries and can say so itself.
            ClusterStatus status = new ClusterStatus(file, file.plan().sites(), answers, Set.of());
            if (status.lacksMajority()) {
                warnings.accept("Operations fail, because there is no majority: no answer from "
                        + ClusterStatus.name(status.silent()) + ".");
            }
        }
        if (!restarted.isEmpty()) {
            lose(ClusterStatus.name(restarted) + " restarted in the run");
        }
    }

    private void lose(String cause) {
        losses.add(cause);
        warnings.accept("The roles' counters are incomplete: " + cause + ". The result is marked as incomplete.");
    }

    private CounterHistory history(Site site) {
        return Objects.requireNonNull(histories.get(site));
    }
}
