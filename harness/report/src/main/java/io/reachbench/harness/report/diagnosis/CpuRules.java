package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;
import static io.reachbench.harness.report.diagnosis.Wording.percent;
import static io.reachbench.harness.report.diagnosis.Wording.sentence;

import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.KnownProperty;
import io.reachbench.metrics.Metrics;
import io.reachbench.net.meter.Cpus;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Whatever kept the threads that serve requests from a CPU. Amounts are in cores. */
final class CpuRules {
    /** What other threads must use, and the workers must wait for, before those threads count as the cause. */
    private static final double MIN_TAKEN = 0.25;

    /** Workers that were ready but not running, on average. A client and a switch on one core stay below 1. */
    private static final double MIN_WAITING = 1.5;

    private static final double MIN_ENGINE_CORES = 0.15;
    private static final double MIN_JIT_CORES = 0.5;
    private static final double MIN_GC_SHARE = 0.05;

    private CpuRules() {}

    static Optional<Finding> otherProcesses(Observations run) {
        double others = ofOtherProcesses(run);
        if (others < Math.max(MIN_TAKEN, 0.1 * run.cores()) || queued(run) < MIN_TAKEN) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.OTHER_PROCESSES, true)
                .summary("Other processes, or a hypervisor, competed with the run for this machine's CPUs.")
                .evidence("they took %.2f of %d cores", others, run.cores())
                .evidence(waiting(run))
                .remedy("Stop them and run again. If the store is one of them, give it other cores with taskset."));
    }

    static Optional<Finding> tooManyThreads(Observations run) {
        if (run.isSpread()) {
            return crowdedHost(run);
        }
        List<ServingThread> workers = run.workers();
        double competing = Math.max(0, ofOtherProcesses(run))
                + run.share(Metrics.JIT_NANOS)
                + (run.isReplicated() ? ofOtherThreads(run) : 0);
        if (workers.size() <= Math.max(3, run.cores()) || queued(run) - competing < MIN_WAITING) {
            return Optional.empty();
        }
        long preemptions =
                workers.stream().mapToLong(ServingThread::preemptions).sum();
        return Optional.of(finding(Cause.TOO_MANY_THREADS, true)
                .summary("%d worker threads took turns on %d cores", workers.size(), run.cores())
                .evidence(waiting(run))
                .evidence("they had %,.0f involuntary context switches a second", (double) preemptions / run.seconds())
                .remedy(
                        run.isReplicated()
                                ? "Give each replica a CPU of its own in server.cores, and use fewer -threads"
                                        + " with a larger window."
                                : "Use fewer -threads with a larger window"
                                        + run.ifHas(KnownProperty.SERVER_CORES, " and fewer server.cores")
                                        + run.ifHas(KnownProperty.SERVER_RATE, ", or measure capped") + "."));
    }

    /** What else runs on a host is not known, so this goes by the thread that waited most. */
    private static Optional<Finding> crowdedHost(Observations run) {
        return run.workers().stream()
                .max(Comparator.comparingDouble(ServingThread::queued))
                .filter(thread -> thread.queued() >= MIN_TAKEN)
                .map(thread -> finding(Cause.TOO_MANY_THREADS, true)
                        .summary("A thread had to share its host's CPU with other threads or processes.")
                        .evidence(thread.describe())
                        .evidence(waiting(run))
                        .remedy("Stop what else runs on that host, place less there, or give it more in"
                                + " host.NAME.cores."));
    }

    /** Where they may run anywhere and no core has room, these threads are just a part of the machine's load. */
    static Optional<Finding> engineThreads(Observations run) {
        double background = run.share(Metrics.ENGINE_THREADS_CPU_NANOS);
        return run.busiest(ServingThread::isServer)
                .filter(thread -> Math.min(background, thread.queued()) >= MIN_ENGINE_CORES)
                .filter(thread ->
                        pinnedTogether(run) || (SaturationRules.isSaturated(thread) && run.idleCores() >= MIN_TAKEN))
                .map(thread -> finding(Cause.ENGINE_THREADS, true)
                        .summary("The engine's background threads ran on a server's core, and kept it waiting.")
                        .evidence(
                                "they used %.2f cores for %,d flushes and %,d compactions, with %.2f cores idle",
                                background,
                                run.total(Metrics.ENGINE_FLUSHES),
                                run.total(Metrics.ENGINE_COMPACTIONS) + run.total(Metrics.ENGINE_GROUP_COMPACTIONS),
                                run.idleCores())
                        .evidence(thread.describe())
                        .remedy("Set rocksdb.cores to CPUs that are not among server.cores."));
    }

    static Optional<Finding> garbageCollection(Observations run) {
        double paused = run.share(run.largest(Metrics.GC_PAUSE_NANOS));
        if (paused < MIN_GC_SHARE || LoadRules.tooShort(run).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.GARBAGE_COLLECTION, true)
                .summary("The JVM stopped its threads to collect garbage, and those pauses are in the latencies.")
                .evidence("one process was paused for %s of the time", percent(paused))
                .remedy(
                        run.isSpread()
                                ? "Give the JVMs a larger heap, as with jvm=-Xms2g -Xmx2g in the cluster file."
                                : "Give the JVM a larger heap, as in -jvm-args '-Xms2g -Xmx2g'."));
    }

    static Optional<Finding> jit(Observations run) {
        double compiling = run.isSpread() ? run.share(run.largest(Metrics.JIT_NANOS)) : run.share(Metrics.JIT_NANOS);
        if (compiling < MIN_JIT_CORES) {
            return Optional.empty();
        }
        return Optional.of(finding(Cause.JIT, run.fellShort())
                .summary("The JVM was still compiling the hot paths, so this is the speed of code"
                        + " that had not warmed up.")
                .evidence("the JIT compiler used %.2f cores over the %.1f s", compiling, run.seconds())
                .remedy("Raise warmup, to 5s at the least, or run for longer."));
    }

    static double ofOtherProcesses(Observations run) {
        return run.cores() == 0 ? 0 : run.share(Metrics.MACHINE_USED_NANOS) - run.share(Metrics.PROCESS_CPU_NANOS);
    }

    /**
     * What our processes used beside the workers, the engines' threads and the JIT: Ratis, syncers and the collector.
     */
    static double ofOtherThreads(Observations run) {
        double known = run.running(thread -> true)
                + run.share(Metrics.ENGINE_THREADS_CPU_NANOS)
                + run.share(Metrics.JIT_NANOS);
        return Math.max(0, run.share(Metrics.PROCESS_CPU_NANOS) - known);
    }

    private static boolean pinnedTogether(Observations run) {
        return !run.value(KnownProperty.PIN).equals("off")
                && !Collections.disjoint(cpus(run, KnownProperty.SERVER_CORES), cpus(run, KnownProperty.ROCKSDB_CORES));
    }

    private static List<Integer> cpus(Observations run, KnownProperty property) {
        String list = run.value(property);
        return list.isBlank() ? List.of() : Cpus.parse(list);
    }

    private static double queued(Observations run) {
        return run.workers().stream().mapToDouble(ServingThread::queued).sum();
    }

    private static String waiting(Observations run) {
        return sentence("on average %.2f of the run's threads were waiting for a CPU", queued(run));
    }
}
