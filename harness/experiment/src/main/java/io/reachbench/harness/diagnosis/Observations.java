package io.reachbench.harness.diagnosis;

import io.reachbench.api.Role;
import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.CounterSample.Part;
import io.reachbench.metrics.Metrics;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What the rules may know of a run. A counter that the binding or the system lacks reads as 0.
 *
 * @param answered operations answered within the period
 * @param growth of the counters over the period
 */
public record Observations(Setup setup, double seconds, long answered, CounterSample growth, RunSeries series) {
    /**
     * What was asked for, and whether it was reached.
     *
     * @param outstanding the windows of all client threads together
     * @param target in op/s, or 0
     * @param serverRate the cap in op/s, or 0
     * @param timeout of a request, or zero if the binding has none
     */
    public record Setup(
            long outstanding,
            double target,
            boolean targetMet,
            long serverRate,
            boolean capReached,
            Duration timeout,
            Map<String, String> properties) {}

    /** A part of the period, or of one core's time in it. */
    double share(double nanos) {
        return seconds == 0 ? 0 : nanos / 1e9 / seconds;
    }

    /** A counter summed over the roles. */
    long total(String counter) {
        return sum(growth.roles(), counter);
    }

    long ofClients(String counter) {
        return sum(growth.sessions(), counter);
    }

    /** Clients and roles, except those that take no part in a request. */
    List<Part> requestPath() {
        return Stream.concat(growth.sessions().stream(), growth.roles().stream())
                .filter(part -> !part.kind().equals("controller"))
                .toList();
    }

    List<ServingThread> workers() {
        return requestPath().stream()
                .filter(part -> part.counters().containsKey(Metrics.THREAD_CPU_NANOS.name()))
                .map(part -> new ServingThread(
                        part, share((double) part.get(Metrics.THREAD_CPU_NANOS.name())), share((double)
                                part.get(Metrics.THREAD_RUN_QUEUE_NANOS.name()))))
                .toList();
    }

    /** The threads that the servers run on. Several servers may share one. */
    List<ServingThread> serverThreads() {
        return workers().stream().filter(ServingThread::isServer).toList();
    }

    /** The threads that call the engines. */
    List<ServingThread> engineCallers() {
        return isEmbedded() ? workers().stream().filter(ServingThread::isClient).toList() : serverThreads();
    }

    Optional<ServingThread> busiest(Predicate<ServingThread> among) {
        return workers().stream().filter(among).max(Comparator.comparingDouble(ServingThread::awake));
    }

    Optional<Part> busiestServer() {
        return growth.servers().stream().max(Comparator.comparingLong(server -> server.get(Role.REQUESTS)));
    }

    /** The CPUs that this process may use, or 0 if the system does not report on them or the run is on several hosts. */
    int cores() {
        return (int) idleNanos().count();
    }

    double idleCores() {
        return Math.min(cores(), share((double) idleNanos().sum()));
    }

    /** How busy the machine was, from 0 to 1. */
    double machineBusy() {
        return cores() == 0 ? 0 : 1 - idleCores() / cores();
    }

    double busiestCore() {
        return cores() == 0
                ? 0
                : 1 - Math.min(1, share((double) idleNanos().min().orElse(0)));
    }

    /** Whether the run was meant to be limited by a target or a cap, and was not. */
    boolean fellShort() {
        return (setup.target() > 0 || setup.serverRate() > 0) && !setup.targetMet() && !setup.capReached();
    }

    /** A property as {@code name=value}. */
    String setting(String name) {
        return name + "=" + setup.properties().getOrDefault(name, "");
    }

    /** Whether the binding has this property. A remedy names no other. */
    boolean has(String property) {
        return setup.properties().containsKey(property);
    }

    /** Words of a remedy that hold only for a binding with this property. */
    String ifHas(String property, String words) {
        return has(property) ? words : "";
    }

    /** Whether there is an engine with no loop to serve it, so that the clients' threads call it themselves. */
    boolean isEmbedded() {
        return !growth.servers().isEmpty()
                && growth.servers().stream()
                        .noneMatch(server -> server.counters().containsKey("processNanos"));
    }

    boolean hasSwitch() {
        return growth.roles().stream().anyMatch(role -> role.kind().equals("switch"));
    }

    /** Whether the servers are replicas of a log, and not partitions. */
    boolean isReplicated() {
        return growth.servers().stream().anyMatch(server -> server.counters().containsKey("logEntries"));
    }

    /** Whether roles or clients were placed on hosts. No one machine's counters then speak for the run. */
    boolean isSpread() {
        return setup.properties().entrySet().stream()
                .anyMatch(property -> property.getKey().startsWith("place.")
                        && !property.getValue().isEmpty());
    }

    private LongStream idleNanos() {
        if (isSpread()) {
            return LongStream.empty();
        }
        return growth.roles().stream()
                .flatMap(role -> role.counters().entrySet().stream())
                .filter(counter -> Metrics.isIdleNanos(counter.getKey()))
                .mapToLong(Map.Entry::getValue);
    }

    private static long sum(List<Part> parts, String counter) {
        return parts.stream().mapToLong(part -> part.get(counter)).sum();
    }
}
