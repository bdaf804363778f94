package io.reachbench.harness.cluster;

import io.reachbench.api.Role;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.Address;
import io.reachbench.net.Clock;
import io.reachbench.runtime.cluster.RecoveryStats;
import io.reachbench.runtime.cluster.Replicas;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Prints a {@link ClusterStatus}: a line for each role, and then who leads, or what recoveries and snapshots have cost. */
public final class StatusTable {
    private static final String ROW = "%-12s %-22s %8s %8s %14s  %s%n";

    private StatusTable() {}

    public static void print(PrintWriter out, ClusterStatus status) {
        List<Site> foreign = status.foreign();
        out.printf(Locale.ROOT, ROW, "role", "address", "process", "up (s)", "requests", "state");
        for (Site site : status.file().plan().sites()) {
            Optional<Answer> answer = status.of(site);
            out.printf(
                    Locale.ROOT,
                    ROW,
                    site.name(),
                    Address.text(site.address()),
                    answer.map(said -> "" + said.pid()).orElse("-"),
                    answer.map(said -> "" + (Clock.SYSTEM.nanos() - said.listeningSince()) / 1_000_000_000)
                            .orElse("-"),
                    answer.map(said -> said.counters().get(Role.REQUESTS))
                            .map(requests -> String.format(Locale.ROOT, "%,d", requests))
                            .orElse("-"),
                    status.refusing().contains(site)
                            ? "refuses this token"
                            : foreign.contains(site)
                                    ? "started with other settings, or by another release"
                                    : answer.map(StatusTable::state).orElse("down"));
        }
        if (status.file().isSpread()) {
            out.println("placement: " + status.file().placement().describe());
        }
        status.file().plan().replicas().ifPresent(replicas -> out.println(leadership(replicas, status)));
        for (Answer answer : status.answers().values()) {
            if (Metrics.RECOVERIES.isIn(answer.counters())) {
                out.println(new RecoveryStats(answer.counters()).describeRecoveries());
                out.println(new RecoveryStats(answer.counters()).describeSnapshots());
            }
        }
    }

    private static String leadership(Replicas replicas, ClusterStatus status) {
        if (status.lacksMajority()) {
            return "leaders: none that can serve, because there is no majority";
        }
        List<Site> leaders = replicas.leaders();
        if (replicas.replication().groups() == 1) {
            return "leader: " + (leaders.isEmpty() ? "none" : leaders.get(0).name());
        }
        return status.asked().stream()
                .map(site -> site.name() + " leads " + Collections.frequency(leaders, site))
                .collect(Collectors.joining(
                        ", ", "leaders: ", " of " + replicas.replication().groups() + " groups"));
    }

    private static String state(Answer answer) {
        return answer.notReadyReason().isEmpty() ? "ready" : "waiting: " + answer.notReadyReason();
    }
}
