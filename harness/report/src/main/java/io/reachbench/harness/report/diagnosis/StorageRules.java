package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;
import static io.reachbench.harness.report.diagnosis.Wording.percent;

import io.reachbench.api.Setting;
import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.KnownProperty;
import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Limits inside the servers' engines. Times are shares of the time of the servers' threads. */
final class StorageRules {
    private static final double STALLED = 0.05;

    /** Writing to the log costs CPU too, so it is a limit only if the thread also slept within its bursts. */
    private static final double BLOCKED_IN_LOG = 0.2;

    /**
     * A fixed window of writes is at the disk or at the client by turns, so even syncers that limit it are idle at
     * times.
     */
    private static final double SYNCERS_BUSY = 0.5;

    /** The part of the machine from which the run's own processes may be waiting for CPUs instead. */
    private static final double CPUS_BUSY = 0.8;

    /** An interval is a dip if its throughput is below this part of the median. */
    private static final double DIP = 0.7;

    /** The log is the cause of a dip if its share rose by this much over its median. */
    private static final double LOG_RISE = 0.25;

    private static final double READS_PER_WRITE = 0.5;
    private static final double SERVER_BUSY = 0.5;
    private static final List<String> SYNCED = List.of("sync", "external");
    private static final Setting<Integer> SYNCERS =
            Setting.integer(KnownProperty.WAL_SYNCERS.key(), 1, 0, Integer.MAX_VALUE, "");
    private static final Metric LOG = Metrics.ENGINE_WAL_NANOS;
    private static final Metric STALL = Metrics.ENGINE_STALL_NANOS;
    private static final String LOG_REMEDY = "Try rocksdb.wal_bytes_per_sync: about 1M softens dips, and 0 tends to"
            + " give the best average. Smaller memtables shorten a switch. `ycsb doctor` checks the page cache.";

    static final String STALL_REMEDY = "Raise rocksdb.max_write_buffer_number, rocksdb.write_buffer_size, or"
            + " rocksdb.level0_slowdown_writes_trigger and rocksdb.level0_stop_writes_trigger.";

    private StorageRules() {}

    static Optional<Finding> writeStall(Observations run) {
        // One stalled server soon holds the whole window, however many threads the others have.
        double stalled = Math.max(run.share(run.largest(STALL)), ofServerTime(run, STALL));
        if (stalled < STALLED) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.WRITE_STALL, true)
                .summary("RocksDB stalled writes, because its flushes or compactions could not keep up.")
                .evidence(
                        "%,d stalls held up writes for %s of the time",
                        run.total(Metrics.ENGINE_STALLS), percent(stalled))
                .evidence(
                        "there were %,d flushes and %,d compactions",
                        run.total(Metrics.ENGINE_FLUSHES), run.total(Metrics.ENGINE_COMPACTIONS))
                .remedy(STALL_REMEDY));
    }

    static Optional<Finding> walWaits(Observations run) {
        double awake = run.engineCallers().stream()
                .mapToDouble(ServingThread::awake)
                .average()
                .orElse(1);
        double inLog = ofServerTime(run, LOG);
        double atWork = ofServerTime(run, run.isEmbedded() ? Metrics.ENGINE_NANOS : Metrics.PROCESS_NANOS);
        double blocked = Math.min(inLog, atWork - ofServerTime(run, STALL) - awake);
        if (blocked < BLOCKED_IN_LOG) {
            return Optional.empty();
        }
        String who = run.isEmbedded() ? "The clients" : "The servers";
        boolean askedFor = SYNCED.contains(run.value(KnownProperty.WAL).toLowerCase(Locale.ROOT));
        return Optional.of(finding(Cause.WAL, !askedFor || run.fellShort())
                .summary(
                        askedFor
                                ? who + " waited for the disk to sync the write-ahead log, as "
                                        + run.setting(KnownProperty.WAL) + " demands."
                                : who + " waited for the disk while they wrote the write-ahead log.")
                .evidence(
                        "their threads spent %s of the time in the log, and at least %s asleep there",
                        percent(inLog), percent(blocked))
                .remedy(askedFor ? "Raise window and server.batch, so that more writes share a sync." : LOG_REMEDY));
    }

    /** Syncers are always busy under load, since a sync takes whatever has come. They limit only a run that waits. */
    static Optional<Finding> syncersBusy(Observations run) {

        int syncers = run.parsed(SYNCERS);
        double ofBusiest = run.share(run.largest(Metrics.WAL_SYNCER_NANOS)) / Math.max(1, syncers);
        // A syncer works only for an outstanding write, so a small window is spread over them.
        long usable = Math.min((long) syncers * run.growth().servers().size(), run.outstanding());
        double underWay = run.share(Metrics.WAL_SYNCER_NANOS);
        if (Math.max(ofBusiest, underWay / Math.max(1, usable)) < SYNCERS_BUSY
                || (!run.isSpread() && run.share(Metrics.PROCESS_CPU_NANOS) >= CPUS_BUSY * Math.max(1, run.cores()))
                || run.workers().stream().anyMatch(SaturationRules::isSaturated)) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.WAL, run.fellShort())
                .summary("Writes waited for the disk to sync the write-ahead log, as " + run.setting(KnownProperty.WAL)
                        + " demands.")
                .evidence(
                        "on average %.1f syncers were at work, the busiest log's for %s of the"
                                + " time, and %.1f puts shared a sync",
                        underWay,
                        percent(ofBusiest),
                        (double) run.total(Metrics.ENGINE_PUTS) / (double) Math.max(1, run.total(Metrics.ENGINE_SYNCS)))
                .remedy("Raise window, so that more writes share a sync, or wal.syncers; or put"
                        + " wal.dir on a faster disk."));
    }

    static Optional<Finding> walDips(Observations run) {
        RunSeries series = run.series();
        if (series.size() < 3) {
            return Optional.empty();
        }
        double usual = median(series.throughput().stream().mapToDouble(Double::doubleValue));
        double usualInLog = median(IntStream.range(0, series.size()).mapToDouble(i -> inLog(run, i)));
        List<Integer> dips = IntStream.range(0, series.size())
                .filter(i -> series.throughput().get(i) < DIP * usual && inLog(run, i) >= usualInLog + LOG_RISE)
                .boxed()
                .toList();
        return dips.stream()
                .min(Comparator.comparing(series.throughput()::get))
                .map(worst -> finding(Cause.WAL, true)
                        .summary(
                                "Throughput dipped while the write-ahead log was switched or written back to the disk.")
                        .evidence(
                                "%d of %d intervals dipped, the worst to %,.0f op/s at %.0f s from a median of %,.0f",
                                dips.size(),
                                series.size(),
                                series.throughput().get(worst),
                                series.seconds().get(worst),
                                usual)
                        .evidence(
                                "the log then took %s of the time, against %s usually",
                                percent(inLog(run, worst)), percent(usualInLog))
                        .remedy(LOG_REMEDY));
    }

    static Optional<Finding> readBeforeWrite(Observations run) {
        long writes = run.total(Metrics.ENGINE_PUTS);
        long reads = run.total(Metrics.READS_BEFORE_WRITE);
        // A write-back or a resent write carries an old version, so it has to read.
        long avoidable = reads - run.ofClients(Metrics.RETRIES) - run.ofServers(Metrics.WRITE_BACKS);
        boolean serverBusy = run.serverThreads().stream().anyMatch(thread -> thread.awake() >= SERVER_BUSY);
        if (writes == 0 || (double) avoidable < READS_PER_WRITE * (double) writes || !serverBusy) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.READ_BEFORE_WRITE, true)
                .summary("The servers read each record's version before they wrote it.")
                .evidence("they made %.2f such reads for each write", (double) reads / (double) writes)
                .evidence("the engine took %s of their time", percent(ofServerTime(run, Metrics.ENGINE_NANOS)))
                .remedy("Set server.versioncheck=marks, which reads only for a write that may be out of order."));
    }

    private static double ofServerTime(Observations run, Metric counter) {
        return run.share((double) run.ofServers(counter)) / threads(run);
    }

    private static double inLog(Observations run, int interval) {
        // A write that switches logs is often the one that is stalled, too.
        long nanos =
                Math.max(0, run.series().total(LOG, interval) - run.series().total(STALL, interval));
        return nanos / 1e9 / run.series().lengthSeconds(interval) / threads(run);
    }

    /** Where the system does not report on threads, each server is taken to have its own. */
    private static int threads(Observations run) {
        int known = run.engineCallers().size();
        return Math.max(1, known > 0 ? known : run.growth().servers().size());
    }

    private static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
