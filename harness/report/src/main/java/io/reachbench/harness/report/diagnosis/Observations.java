package io.reachbench.harness.report.diagnosis;

import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.harness.results.KnownProperty;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.harness.results.RunSeries;
import io.reachbench.metrics.CounterSample;
import io.reachbench.metrics.CounterSample.Part;
import io.reachbench.metrics.Metric;
import io.reachbench.metrics.Metrics;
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
 * @param outstanding the windows of all client threads together
 * @param target in op/s, or 0
 * @param serverRate the cap in op/s, or 0
 */
record Observations(
        double seconds,
        long answered,
        CounterSample growth,
        RunSeries series,
        long outstanding,
        double target,
        boolean targetMet,
        long serverRate,
        boolean capReached,
        Map<String, String> properties) {
    static Observations of(RunRecord run) {
        RunRecord.Schedule schedule = run.schedule();
        RunRecord.Cap cap = run.cap();
        return new Observations(
                run.seconds(),
                run.answeredInPeriod(),
                new CounterSample(run.roles(), run.sessions()),
                run.series(),
                run.plan().outstanding(),
                schedule == null ? 0 : schedule.target(),
                schedule != null && schedule.target() > 0 && !schedule.missedTarget(),
                cap == null ? 0 : cap.rate(),
                cap != null && cap.saturated(),
                run.properties());
    }

    /** A part of the period, or of one core's time in it. */
    double share(double nanos) {
        return seconds == 0 ? 0 : nanos / 1e9 / seconds;
    }

    /** The same for a counter of nanoseconds, summed over the roles. */
    double share(Metric counter) {
        return share((double) total(counter));
    }

    /** The cores that some of the workers used. */
    double running(Predicate<ServingThread> among) {
        return workers().stream()
                .filter(among)
                .mapToDouble(ServingThread::running)
                .sum();
    }

    /** A counter summed over the roles. */
    long total(Metric counter) {
        return sum(growth.roles(), counter);
    }

    /** A counter's largest value among the roles. */
    double largest(Metric counter) {
        return (double) growth.roles().stream()
                .mapToLong(role -> role.get(counter))
                .max()
                .orElse(0);
    }

    long ofServers(Metric counter) {
        return sum(growth.servers(), counter);
    }

    long ofClients(Metric counter) {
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
                .filter(part -> Metrics.THREAD_CPU_NANOS.isIn(part.counters()))
                .map(part -> new ServingThread(part, share((double) part.get(Metrics.THREAD_CPU_NANOS)), share((double)
                        part.get(Metrics.THREAD_RUN_QUEUE_NANOS))))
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
        return growth.servers().stream().max(Comparator.comparingLong(server -> server.get(Metrics.REQUESTS)));
    }

    /**
     * The CPUs that this process may use, or 0 if the system does not report on them or the run is on several hosts.
     */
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
        return (target > 0 || serverRate > 0) && !targetMet && !capReached;
    }

    /** A property as {@code name=value}. */
    String setting(KnownProperty property) {
        return property.key() + "=" + value(property);
    }

    String value(KnownProperty property) {
        return property.in(properties);
    }

    /** A property parsed as the binding parses it, whichever way it was spelt. */
    <T> T parsed(Setting<T> setting) {
        return Settings.empty()
                .with(setting.name(), properties.getOrDefault(setting.name(), setting.defaultText()))
                .get(setting);
    }

    /** Whether the binding has this property. A remedy names no other. */
    boolean has(KnownProperty property) {
        return property.isIn(properties);
    }

    /** Words of a remedy that hold only for a binding with this property. */
    String ifHas(KnownProperty property, String words) {
        return has(property) ? words : "";
    }

    /** Whether there is an engine with no loop to serve it, so that the clients' threads call it themselves. */
    boolean isEmbedded() {
        return !growth.servers().isEmpty() && !serversReportWork() && has(KnownProperty.DATADIR);
    }

    /** Whether the servers say how long they worked. Those of another program do not. */
    boolean serversReportWork() {
        return growth.servers().stream().anyMatch(server -> Metrics.PROCESS_NANOS.isIn(server.counters()));
    }

    boolean hasSwitch() {
        return growth.roles().stream().anyMatch(role -> role.kind().equals("switch"));
    }

    /** Whether the servers are replicas of a log, and not partitions. */
    boolean isReplicated() {
        return growth.servers().stream().anyMatch(server -> Metrics.LOG_ENTRIES.isIn(server.counters()));
    }

    /** Whether roles or clients were placed on hosts. The counters of one machine then do not describe the run. */
    boolean isSpread() {
        return properties.entrySet().stream()
                .anyMatch(property -> property.getKey().startsWith(KnownProperty.PLACE_PREFIX)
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

    private static long sum(List<Part> parts, Metric counter) {
        return parts.stream().mapToLong(part -> part.get(counter)).sum();
    }
}
