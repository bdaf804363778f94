package io.reachbench.harness.cluster;

import io.reachbench.api.Role;
import io.reachbench.net.Clock;
import io.reachbench.net.cluster.Inquiry;
import io.reachbench.net.cluster.Inquiry.Answer;
import io.reachbench.net.cluster.Site;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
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

    private final List<Site> sites;
    private final Consumer<String> warnings;
    private final Map<Site, Answer> latest;
    private final Map<Site, Map<String, Long>> earlierLives = new HashMap<>();
    private final Set<Site> unread = new HashSet<>();
    private long askedAt;

    private RemoteRoles(Census census, Consumer<String> warnings) {
        sites = census.file().plan().sites();
        latest = new HashMap<>(census.answers());
        this.warnings = warnings;
    }

    /** Every role must have answered {@code census}. */
    static List<Role> of(Census census, Consumer<String> warnings) {
        RemoteRoles all = new RemoteRoles(census, warnings);
        return all.sites.stream().<Role>map(site -> new Remote(all, site)).toList();
    }

    private record Remote(RemoteRoles all, Site site) implements Role {
        @Override
        public String kind() {
            return site.kind();
        }

        @Override
        public int index() {
            return site.index();
        }

        @Override
        public Map<String, Long> counters() {
            return all.read(site);
        }
    }

    private synchronized Map<String, Long> read(Site site) {
        if (!unread.contains(site) || Clock.SYSTEM.nanos() - askedAt > FRESH_NANOS) {
            askAll();
        }
        unread.remove(site);
        return totals(site);
    }

    private void askAll() {
        Map<Site, Answer> answers = Inquiry.ask(sites, Census.PATIENCE);
        askedAt = Clock.SYSTEM.nanos();
        unread.addAll(sites);
        List<Site> silent =
                sites.stream().filter(site -> !answers.containsKey(site)).toList();
        List<Site> restarted = sites.stream()
                .filter(site -> answers.containsKey(site)
                        && answers.get(site).pid() != last(site).pid())
                .toList();
        restarted.forEach(site -> earlierLives.put(site, totals(site)));
        latest.putAll(answers);
        if (!silent.isEmpty()) {
            warnings.accept("The roles' counters are incomplete: no answer from " + Census.name(silent) + ".");
        }
        if (!restarted.isEmpty()) {
            warnings.accept("The roles' counters are incomplete: " + Census.name(restarted) + " restarted in the run.");
        }
    }

    private Map<String, Long> totals(Site site) {
        Map<String, Long> totals = new LinkedHashMap<>(last(site).counters());
        earlierLives.getOrDefault(site, Map.of()).forEach((name, value) -> totals.merge(name, value, Long::sum));
        return totals;
    }

    private Answer last(Site site) {
        return Objects.requireNonNull(latest.get(site));
    }
}
