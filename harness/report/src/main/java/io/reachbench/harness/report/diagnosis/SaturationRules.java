package io.reachbench.harness.report.diagnosis;

import static io.reachbench.harness.report.diagnosis.FindingBuilder.finding;
import static io.reachbench.harness.report.diagnosis.Wording.percent;
import static io.reachbench.harness.report.diagnosis.Wording.sentence;

import io.reachbench.harness.results.Cause;
import io.reachbench.harness.results.Finding;
import io.reachbench.harness.results.KnownProperty;
import io.reachbench.metrics.Metrics;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Where a run ends when nothing is wrong with it: at the machine's CPUs, at one thread, or at the round trip. That is
 * an alarm only if a target or a cap should have been the limit.
 */
final class SaturationRules {
    /** The part of the time that a thread has work, or that a core or the machine is busy, once it is the limit. */
    private static final double SATURATED = 0.85;

    private SaturationRules() {}

    static boolean isSaturated(ServingThread thread) {
        return thread.awake() >= SATURATED;
    }

    static boolean isMachineSaturated(Observations run) {
        return run.machineBusy() >= SATURATED;
    }

    /** Whether it is known that no thread and no core was saturated. */
    static boolean hasRoom(Observations run) {
        return run.cores() > 0
                && run.busiestCore() < SATURATED
                && run.workers().stream().noneMatch(SaturationRules::isSaturated);
    }

    static Finding of(Observations run) {
        if (run.workers().isEmpty()) {
            return finding(Cause.UNKNOWN, run.fellShort())
                    .summary("No counter shows a fault, and this system does not say how busy the threads were.")
                    .evidence("The threads' times come from Linux's /proc.")
                    .remedy("Run on Linux, or look at a recording made with --profile.");
        }
        Optional<ServingThread> caller =
                run.busiest(SaturationRules::isSaturated).filter(thread -> run.isEmbedded());
        if (caller.isPresent()) {
            return embedded(run, caller.get());
        }
        if (isMachineSaturated(run) && run.workers().size() > 1) {
            return machine(run);
        }
        return run.busiest(SaturationRules::isSaturated)
                .or(() -> onTheBusyCore(run))
                .map(thread -> thread(run, thread))
                .orElseGet(() -> roundTrip(run));
    }

    /** A client and a switch that share a core can fill it between them. The larger user is named. */
    private static Optional<ServingThread> onTheBusyCore(Observations run) {
        if (run.busiestCore() < SATURATED || run.running(thread -> !thread.isServer()) < 0.8 * SATURATED) {
            return Optional.empty();
        }
        return run.workers().stream()
                .filter(thread -> !thread.isServer())
                .max(Comparator.comparingDouble(ServingThread::running));
    }

    private static Finding machine(Observations run) {
        return finding(Cause.MACHINE_CPU, run.fellShort())
                .summary("This machine's CPUs were all busy, so the throughput is this machine's"
                        + (run.isEmbedded() ? "." : " and not a rack's."))
                .evidence(use(run))
                .remedy(run.fellShort() ? askForLess(run) : "Use more cores." + measureARack(run));
    }

    private static Finding thread(Observations run, ServingThread thread) {
        Cause cause = Cause.SERVER_CPU;
        String summary = sentence("%s was busy nearly all the time", thread.name());
        String remedy = (run.has(KnownProperty.SERVERS)
                        ? "Add servers and server.cores"
                        : "Give each server a CPU of its own in server.cores")
                + ", or make a request cheaper. --profile shows where the time goes.";
        int servers = run.growth().servers().size();
        if (thread.isClient()) {
            cause = Cause.CLIENT_CPU;
            summary = "The client, with whatever the binding does on its thread, was short of CPU. The store may be"
                    + " able to do more.";
            remedy = "Raise -threads, if there are cores for them.";
        } else if (thread.isSwitch()) {
            cause = Cause.SWITCH_CPU;
            summary = "The software switch was short of CPU, as a hardware switch would not be.";
            remedy = "Give it a core of its own, with udp.offload=on." + measureARack(run);
        } else if (thread.isServer() && servers > run.serverThreads().size()) {
            cause = Cause.SHARED_SERVER_THREAD;
            summary = sentence(
                    "a thread that several servers share was saturated. The %d servers have %d between them",
                    servers, run.serverThreads().size());
            remedy = "Give them more server.cores." + measureARack(run);
        }
        return finding(cause, run.fellShort())
                .summary(summary)
                .evidence(thread.describe())
                .evidence(use(run))
                .remedy(run.fellShort() ? askForLess(run) : remedy);
    }

    private static Finding embedded(Observations run, ServingThread thread) {
        return finding(Cause.EMBEDDED_CPU, run.fellShort())
                .summary("A client's thread, which runs the engine as well as the workload, was busy"
                        + " nearly all the time.")
                .evidence(thread.describe())
                .evidence(use(run))
                .remedy(
                        run.fellShort()
                                ? askForLess(run)
                                : "Raise -threads, if there are cores for them. A run with engine=null shows"
                                        + " the workload's own cost.");
    }

    private static String measureARack(Observations run) {
        return run.ifHas(KnownProperty.SERVER_RATE, " For a rack's capacity, use compare's simulated or capped mode.");
    }

    private static Finding roundTrip(Observations run) {
        return finding(Cause.ROUND_TRIP, run.fellShort())
                .summary("No thread that reports its time was saturated, so the throughput is the"
                        + " window over the round trip.")
                .evidence("the clients kept at most %,d outstanding", run.outstanding())
                .evidence(run.busiest(thread -> true).orElseThrow().describe())
                .evidence(use(run))
                .remedy("Raise window, or -threads if the binding blocks. If only the latency"
                        + " grows, the store is the limit.");
    }

    private static String askForLess(Observations run) {
        return "Lower " + (run.target() > 0 ? "-target" : "server.rate") + ", or use more cores.";
    }

    /** Where the CPUs' time went, among the parts that this run has. */
    static String use(Observations run) {
        Map<String, Double> cores = new LinkedHashMap<>();
        cores.put("clients", run.running(ServingThread::isClient));
        if (run.hasSwitch()) {
            cores.put("switch", run.running(ServingThread::isSwitch));
        }
        if (!run.serverThreads().isEmpty()) {
            cores.put("servers", run.running(ServingThread::isServer));
        }
        if (run.serversReportWork() || run.isEmbedded()) {
            cores.put("engine threads", run.share(Metrics.ENGINE_THREADS_CPU_NANOS));
        }
        cores.put("JIT", run.share(Metrics.JIT_NANOS));
        cores.put(run.isReplicated() ? "Ratis and other threads" : "other threads", CpuRules.ofOtherThreads(run));
        return sentence(
                "%s: %s",
                run.isSpread()
                        ? "cores in use on all hosts"
                        : "the " + run.cores() + " cores were " + percent(run.machineBusy()) + " busy",
                cores.entrySet().stream()
                        .map(part -> String.format(Locale.ROOT, "%s %.2f", part.getKey(), part.getValue()))
                        .collect(Collectors.joining(", ")));
    }
}
