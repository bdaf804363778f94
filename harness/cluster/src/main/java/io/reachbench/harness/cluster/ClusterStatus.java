package io.reachbench.harness.cluster;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.runtime.cluster.Site;
import io.reachbench.runtime.cluster.StatusClient;
import io.reachbench.runtime.cluster.StatusClient.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * What a cluster's roles said when they were asked for their status.
 *
 * @param refusing those that have another token. They count as silent too
 */
public record ClusterStatus(ClusterFile file, List<Site> asked, Map<Site, Answer> answers, Set<Site> refusing) {
    /** After this long without an answer, a role counts as down. */
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final int MAX_NAMED = 3;

    public static ClusterStatus take(ClusterFile file) {
        return take(file, file.plan().sites(), TIMEOUT);
    }

    static ClusterStatus take(ClusterFile file, List<Site> sites, Duration timeout) {
        StatusClient.Outcome outcome = StatusClient.ask(sites, file.token(), timeout);
        return new ClusterStatus(file, sites, outcome.answers(), outcome.refusing());
    }

    public Optional<Answer> of(Site site) {
        return Optional.ofNullable(answers.get(site));
    }

    public List<Site> silent() {
        return asked.stream().filter(site -> !answers.containsKey(site)).toList();
    }

    /** The addresses at which a role of some other cluster answers, or of this one before its file was changed. */
    public List<Site> foreign() {
        long fingerprint = file.fingerprint();
        return asked.stream()
                .filter(site -> of(site).filter(answer -> answer.fingerprint() != fingerprint)
                        .isPresent())
                .toList();
    }

    /** What the first role that is silent or not ready is waiting for. */
    public Optional<String> notReadyReason() {
        if (!silent().isEmpty()) {
            return Optional.of("no answer from " + name(silent()));
        }
        return asked.stream()
                .flatMap(site -> of(site).map(Answer::notReadyReason).filter(why -> !why.isEmpty()).stream()
                        .map(why -> site + " is not ready: " + why))
                .findFirst();
    }

    public ClusterStatus requireNoneForeign() {
        if (!refusing.isEmpty()) {
            String who = name(asked.stream().filter(refusing::contains).toList());
            if (!file.token().isSet()) {
                throw new RunFailedException(who + " refused a caller without a token, and there is no token in "
                        + file.tokenFile() + ". Copy it from where cluster up ran, or name it in token.file");
            }
            throw new BadInputException(
                    who + " refused the token in " + file.tokenFile()
                            + ". Use the token that it was started with or, if it is another cluster's, stop it or use other ports");
        }
        if (!foreign().isEmpty()) {
            throw new BadInputException(
                    file + " does not describe what runs as " + name(foreign())
                            + ": that was started with other settings or by another release. Stop it first, or use other ports");
        }
        return this;
    }

    /** For a command that brings a cluster of its own. */
    void requirePortsFree() {
        List<Site> foreign = foreign();
        List<Site> taken = asked.stream()
                .filter(site -> refusing.contains(site) || foreign.contains(site))
                .toList();
        if (!taken.isEmpty()) {
            throw new BadInputException("this command starts a cluster of its own, but another is up as " + name(taken)
                    + ". Stop that with ycsb cluster down, or give another port");
        }
    }

    public ClusterStatus requireRunning() {
        if (!requireNoneForeign().silent().isEmpty()) {
            throw new RunFailedException(
                    "no answer from " + name(silent()) + ". Start the roles with: ycsb cluster up --cluster " + file);
        }
        return this;
    }

    /** Like {@link #requireRunning}, but a minority of replicas that is down is only a warning. */
    ClusterStatus requireService(Consumer<String> warnings) {
        if (file.plan().replicas().isEmpty() || requireNoneForeign().silent().isEmpty()) {
            return requireRunning();
        } else if (lacksMajority()) {
            throw new RunFailedException("there is no majority: no answer from " + name(silent())
                    + ". Start the replicas with: ycsb cluster up --cluster " + file);
        }
        warnings.accept("No answer from " + name(silent()) + ". The other replicas are a majority, and serve without"
                + " it, so the figures are not those of a whole cluster.");
        return this;
    }

    /** Whether the roles are replicas, of which too few answered to serve. */
    boolean lacksMajority() {
        return file.plan().replicas().isPresent()
                && 2 * answers.size() <= file.plan().sites().size();
    }

    static String name(List<Site> sites) {
        return sites.stream().limit(MAX_NAMED).map(Site::toString).collect(Collectors.joining(", "))
                + (sites.size() > MAX_NAMED ? " and " + (sites.size() - MAX_NAMED) + " more" : "");
    }
}
