package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;
import static io.reachbench.harness.report.diagnosis.Wording.percent;
import static io.reachbench.harness.report.diagnosis.Wording.sentence;

import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.KnownProperty;
import io.reachbench.metrics.CounterSample.Part;
import io.reachbench.metrics.Metrics;
import java.util.Optional;

/** Limits that come from how much load was offered, and where it went. */
final class LoadRules {
    /** The busiest server's requests over the mean of the others'. */
    private static final double IMBALANCE = 3;

    /** The part of the time that an uncapped server must work for its partition to be the limit. */
    private static final double SERVER_BUSY = 0.7;

    /** With fewer outstanding, bursts are too small to share the cost of system calls and wake-ups. */
    private static final long SMALL_WINDOW = 32;

    private LoadRules() {}

    static Optional<Finding> noAnswers(Observations run) {
        if (run.answered() > 0) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.NO_ANSWERS, true)
                .summary("No operation was answered within the measured period.")
                .evidence("the period lasted %.3f s", run.seconds())
                .remedy("See the run's errors. If it has none, let it run for longer."));
    }

    static Optional<Finding> tooShort(Observations run) {
        if (run.seconds() >= Diagnosis.SHORTEST_SECONDS) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.TOO_SHORT, false)
                .summary("The run was too short to reach any limit, so its throughput says little about the store.")
                .evidence("it measured %,d operations in %.3f s", run.answered(), run.seconds())
                .remedy("Let it last several seconds, as with -p operationcount=0 -p maxexecutiontime=10,"
                        + " or raise recordcount for a load."));
    }

    static Optional<Finding> targetMet(Observations run) {
        if (!run.targetMet()) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.TARGET, false)
                .summary("The store kept up with the target, so the throughput is the target and not its capacity.")
                .evidence("it answered %,.0f of %,.0f op/s", (double) run.answered() / run.seconds(), run.target())
                .remedy("Raise -target."));
    }

    static Optional<Finding> capReached(Observations run) {
        return run.busiestServer().filter(busiest -> run.capReached()).map(busiest -> {
            double utilization = (double) (busiest.get(Metrics.REQUESTS) + busiest.get(Metrics.WRITE_BACKS))
                    / ((double) run.serverRate() * run.seconds());
            String used = sentence(
                    "%s used %s of server.rate=%d", Wording.name(busiest), percent(utilization), run.serverRate());
            return isOverloaded(run, busiest)
                    ? overloaded(run, busiest, used)
                    : finding(Cause.SERVER_CAP, false)
                            .summary("The busiest server ran at its cap, as it should in a capped run.")
                            .evidence(used)
                            .evidence(load(run, busiest))
                            .remedy("Add servers, or raise server.rate.");
        });
    }

    static Optional<Finding> hotPartition(Observations run) {
        return run.busiestServer()
                .filter(busiest -> isOverloaded(run, busiest) && working(run, busiest) >= SERVER_BUSY)
                .filter(busiest -> !run.fellShort() || run.serverRate() == 0)
                .map(busiest -> overloaded(
                        run,
                        busiest,
                        sentence("%s worked %s of the time", Wording.name(busiest), percent(working(run, busiest)))));
    }

    static Optional<Finding> smallWindow(Observations run) {
        // Only our own servers say how long they waited, and a replica's loop waits while other threads commit.
        if (!run.serversReportWork() || ReplicationRules.threadsBusy(run).isPresent()) {
            return Optional.empty();
        }
        long outstanding = run.outstanding();
        boolean capped = run.serverRate() > 0;
        boolean serverWaits = run.busiest(ServingThread::isServer)
                .filter(SaturationRules::isSaturated)
                .isEmpty();
        boolean starved = outstanding < SMALL_WINDOW || (run.fellShort() && SaturationRules.hasRoom(run));
        return run.busiestServer().filter(busiest -> serverWaits && starved).map(busiest -> {
            double idle = capped
                    ? 1 - (double) busiest.get(Metrics.REQUESTS) / ((double) run.serverRate() * run.seconds())
                    : 1 - working(run, busiest);
            return finding(Cause.SMALL_WINDOW, true)
                    .summary("Too few requests were outstanding, so even the busiest server waited between them.")
                    .evidence(
                            "%s waited %s of the time, with %,d outstanding",
                            Wording.name(busiest), percent(idle), outstanding)
                    .remedy("Raise window, or -threads if the binding blocks, unless you are measuring"
                            + " unloaded latency.");
        });
    }

    static Finding overloaded(Observations run, Part busiest, String busy) {
        return finding(Cause.HOT_PARTITION, false)
                .summary("One partition was overloaded: its server was busy while the rest waited.")
                .evidence(busy)
                .evidence(load(run, busiest))
                .remedy((run.value(KnownProperty.PARTITION).equals("range") ? "Set partition=hash, or put" : "Put")
                        + " a cache"
                        + run.ifHas(KnownProperty.CACHE_SIZE, ", or a larger cache.size,")
                        + " in front of the hot keys."
                        + (run.total(Metrics.RECIRCULATIONS) > 0
                                ? " If reads overflow while they wait for a recirculating packet, lower cache.size or raise switch.recirculation instead."
                                : ""));
    }

    private static boolean isOverloaded(Observations run, Part busiest) {
        return run.growth().servers().size() > 1
                && !run.isReplicated()
                && busiest.get(Metrics.REQUESTS) > 0
                && (double) busiest.get(Metrics.REQUESTS) >= IMBALANCE * othersMean(run, busiest);
    }

    private static String load(Observations run, Part busiest) {
        return run.growth().servers().size() == 1
                ? sentence("it served %,d requests", busiest.get(Metrics.REQUESTS))
                : sentence(
                        "it served %,d requests, and the others %,.0f on average",
                        busiest.get(Metrics.REQUESTS), othersMean(run, busiest));
    }

    static double othersMean(Observations run, Part busiest) {
        return run.growth().servers().stream()
                .filter(server -> server.index() != busiest.index())
                .mapToLong(server -> server.get(Metrics.REQUESTS))
                .average()
                .orElse(0);
    }

    private static double working(Observations run, Part server) {
        return Math.min(1, run.share((double) server.get(Metrics.PROCESS_NANOS)));
    }
}
