package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;
import static io.reachbench.harness.report.diagnosis.Wording.percent;
import static io.reachbench.harness.report.diagnosis.Wording.sentence;

import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.KnownProperty;
import io.reachbench.harness.results.SimulationRecord;
import io.reachbench.metrics.CounterSample.Part;
import io.reachbench.metrics.Metrics;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Limits of a simulated rack. Only its servers' cores, disks and links take time, so one of them is the limit, or else the window. */
final class SimulationRules {
    private static final double STALLED = 0.05;

    /** In fewer windows of operations, the queues have no time to settle. */
    private static final int MIN_WINDOWS = 10;

    /** The busiest server's requests over the mean of the others'. */
    private static final double IMBALANCE = 1.3;

    private SimulationRules() {}

    static Finding of(Observations run, SimulationRecord simulation) {
        List<Finding> found = Stream.of(
                        fault(simulation),
                        NetworkRules.timeoutTooShort(run),
                        NetworkRules.socketOverflow(run),
                        simulation.faults().isEmpty() ? NetworkRules.packetLoss(run) : Optional.<Finding>empty(),
                        LoadRules.noAnswers(run),
                        LoadRules.targetMet(run),
                        tooShort(run),
                        writeStall(simulation))
                .flatMap(Optional::stream)
                .toList();
        return found.isEmpty()
                ? limit(run, simulation)
                : found.get(0)
                        .with(found.stream().skip(1).filter(Finding::alarm).toList());
    }

    private static Optional<Finding> fault(SimulationRecord simulation) {
        if (simulation.faults().isEmpty()) {
            return Optional.empty();
        }
        FindingBuilder finding = finding(Cause.FAULT, false)
                .summary("Roles were killed as sim.faults asked, so the throughput is a mean over the outages.");
        for (SimulationRecord.Outage fault : simulation.faults()) {
            finding.evidence(
                    "%s was down for %,.1f ms from %.3f s on%s%s",
                    fault.role(),
                    1e3 * fault.downSeconds(),
                    fault.startSeconds(),
                    after(". The switch served again", fault.reopenedSeconds()),
                    after(", and had its keys back", fault.refilledSeconds()));
        }
        return Optional.of(finding.remedy(
                "See the throughput over time in the report. A request that was lost waits for timeout."));
    }

    private static String after(String what, @Nullable Double seconds) {
        return seconds == null ? "" : String.format(Locale.ROOT, "%s %,.1f ms after the restart", what, 1e3 * seconds);
    }

    private static Optional<Finding> tooShort(Observations run) {
        return run.answered() >= MIN_WINDOWS * run.outstanding()
                ? Optional.empty()
                : Optional.of(finding(Cause.TOO_SHORT, false)
                        .summary(
                                "The run was too short for its queues to settle, so its throughput says little about the rack.")
                        .evidence("it answered %,d operations with %,d outstanding", run.answered(), run.outstanding())
                        .remedy("Raise operationcount."));
    }

    private static Optional<Finding> writeStall(SimulationRecord simulation) {
        return Optional.ofNullable(simulation.replay())
                .filter(replay -> stalledShare(replay) >= STALLED)
                .map(replay -> finding(Cause.WRITE_STALL, true)
                        .summary(
                                "RocksDB stalled writes on the measured server, and a stalled server soon holds the whole window.")
                        .evidence(
                                "stalls took %s of its time, with %,d flushes and %,d compactions",
                                percent(stalledShare(replay)),
                                Metrics.ENGINE_FLUSHES.in(replay.engine()),
                                Metrics.ENGINE_COMPACTIONS.in(replay.engine()))
                        .remedy(StorageRules.STALL_REMEDY));
    }

    private static double stalledShare(SimulationRecord.Replay replay) {
        return (double) Metrics.ENGINE_STALL_NANOS.in(replay.engine()) / 1e9 / replay.seconds();
    }

    private static Finding limit(Observations run, SimulationRecord simulation) {
        List<Part> servers = run.growth().servers();
        // A server with less to do makes smaller bursts, which cost more for each request, and so it may never idle
        // either.
        Part busiest = Collections.max(
                servers,
                Comparator.comparing((Part server) ->
                                simulation.utilization(server, run.seconds()) >= SimulationRecord.SATURATED)
                        .thenComparingLong(server -> server.get(Metrics.REQUESTS)));
        double most = simulation.utilization(busiest, run.seconds());
        double core = Math.min(1, run.share((double) busiest.get(Metrics.PROCESS_NANOS)));
        double disk = Math.min(
                1, run.share((double) busiest.get(Metrics.WAL_SYNCER_NANOS)) / Math.max(1, simulation.syncers()));
        double link = Math.min(1, run.share((double)
                Math.max(busiest.get(Metrics.LINK_IN_NANOS), busiest.get(Metrics.LINK_OUT_NANOS))));

        String use = sentence(
                "%s used %s of its core, %s of its link and %s of its disk's syncs",
                Wording.name(busiest), percent(core), percent(link), percent(disk));
        if (most < SimulationRecord.SATURATED) {
            return finding(Cause.ROUND_TRIP, run.fellShort())
                    .summary("No server was saturated, so the throughput is the window over the round trip.")
                    .evidence(use)
                    .evidence("the client kept at most %,d outstanding", run.outstanding())
                    .remedy(
                            "Raise window, unless you are measuring unloaded latency or the cache answers nearly everything.");
        } else if (core < SimulationRecord.SATURATED) {
            return link > disk
                    ? finding(Cause.SERVER_LINK, false)
                            .summary("The busiest server's link was full.")
                            .evidence(use)
                            .remedy("Raise sim.bandwidth, or add servers.")
                    : finding(Cause.WAL, false)
                            .summary("Writes waited for the disk to sync the write-ahead log, as "
                                    + run.setting(KnownProperty.WAL) + " demands.")
                            .evidence(use)
                            .remedy("Raise window, so that more writes share a sync, or wal.syncers.");
        }
        return servers.size() > 1
                        && (double) busiest.get(Metrics.REQUESTS) >= IMBALANCE * LoadRules.othersMean(run, busiest)
                ? LoadRules.overloaded(run, busiest, use)
                : finding(Cause.SERVER_CPU, false)
                        .summary(
                                servers.size() == 1
                                        ? "The server was the limit."
                                        : "The servers were the limit, with their load nearly even.")
                        .evidence(use)
                        .remedy("Add servers, or make a request cheaper for the engine.");
    }
}
