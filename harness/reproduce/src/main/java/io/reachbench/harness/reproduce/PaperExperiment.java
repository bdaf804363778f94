package io.reachbench.harness.reproduce;

import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One sweep of the reproduction. Each point's label is the authors' name for its column. */
enum PaperExperiment {
    /** The calibration. The latencies come next, while the same measured servers are at hand. */
    WORKLOAD_A,
    LATENCY,
    YCSB,
    WRITE_RATIO,
    SCALABILITY,
    SKEW,
    VALUE_SIZE,
    POPULARITY,
    SNAPSHOTS,
    RECOVERY,
    SCALING_NOTES;

    static final List<String> LOADS = List.of("0.2", "0.4", "0.6", "0.8");
    static final List<String> PATTERNS = List.of("hotin", "hotout", "random");
    static final List<String> SNAPSHOT_PERIODS = List.of("0", "2.5", "5", "7.5", "10");

    private static final String HALF_READS = "readproportion=0.5 updateproportion=0.5";

    /** The name of its folder. */
    String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    List<String> bindings() {
        return switch (this) {
            case SNAPSHOTS, RECOVERY -> List.of("farreach");
            case SCALING_NOTES -> List.of("nocache", "farreach");
            default -> List.of("nocache", "netcache", "farreach");
        };
    }

    /**
     * Each as {@code --point} takes it.
     *
     * @param operations of a point on 16 servers
     * @param scale by which our throughput is multiplied to be the paper's
     */
    List<String> points(ReproductionSize size, long operations, DoubleSupplier scale) {
        return switch (this) {
            case WORKLOAD_A -> List.of("label=A " + HALF_READS);
            case LATENCY ->
                each(
                        LOADS,
                        load -> HALF_READS + " arrivals=poisson target="
                                + Math.round(1e6 * Double.parseDouble(load) / scale.getAsDouble()));
            case YCSB ->
                List.of(
                        "label=B readproportion=0.95 updateproportion=0.05",
                        "label=C readproportion=1 updateproportion=0",
                        "label=D readproportion=0.95 updateproportion=0 insertproportion=0.05 requestdistribution=latest",
                        "label=F readproportion=0.5 updateproportion=0 readmodifywriteproportion=0.5",
                        "label=Load updateproportion=0 insertproportion=1 requestdistribution=uniform");
            case WRITE_RATIO ->
                List.of(
                        "label=25 readproportion=0.75 updateproportion=0.25",
                        "label=75 readproportion=0.25 updateproportion=0.75",
                        "label=100");
            case SCALABILITY ->
                each(
                        List.of("32", "64", "128"),
                        servers -> HALF_READS + " servers=" + servers + " operationcount=" + 2 * operations);
            case SKEW ->
                List.of(
                        "label=90 zipfianconstant=0.9",
                        "label=95 zipfianconstant=0.95",
                        "label=Uniform requestdistribution=uniform");
            case VALUE_SIZE -> each(List.of("16", "32", "64", "256"), bytes -> "fieldlength=" + bytes);
            case POPULARITY ->
                each(
                        Stream.concat(PATTERNS.stream(), Stream.of("static")).toList(),
                        pattern -> changing(pattern, size) + " snapshot.period=" + size.duration(10) + timed(size, 25));
            case SNAPSHOTS ->
                Stream.concat(PATTERNS.stream(), Stream.of("Static"))
                        .flatMap(pattern -> SNAPSHOT_PERIODS.stream()
                                .map(period -> "label=" + pattern + "/" + period + " snapshot.period="
                                        + size.duration(Double.parseDouble(period))
                                        + (PATTERNS.contains(pattern)
                                                ? " " + changing(pattern, size) + timed(size, 15)
                                                : timed(size, 11))))
                        .toList();
            // By the time of the failure nearly every slot is dirty.
            case RECOVERY ->
                each(
                        List.of("100", "1000", "10000"),
                        slots -> "cache.size=" + slots
                                + " sim.faults=switch@500ms+100ms operationcount=0 maxexecutiontime=1");
            case SCALING_NOTES ->
                each(
                        List.of("1", "4", "8", "16", "32", "128"),
                        servers -> "servers=" + servers
                                + " recordcount=10000000 requestdistribution=exactzipfian partition=range insertorder=striped"
                                + (servers.equals("128") ? " operationcount=" + 2 * operations : ""));
        };
    }

    private static List<String> each(List<String> labels, UnaryOperator<String> properties) {
        return labels.stream()
                .map(label -> "label=" + label + " " + properties.apply(label))
                .toList();
    }

    /** The authors ran these on two real servers, with 200 keys changing every 10 s. */
    private static String changing(String pattern, ReproductionSize size) {
        return "servers=2 cache.admission=true popularity.period=" + size.duration(10) + " popularity.change="
                + (pattern.equals("static") ? "none" : pattern.replace("hot", "hot-"));
    }

    private static String timed(ReproductionSize size, double seconds) {
        return " operationcount=0 maxexecutiontime=" + size.seconds(seconds);
    }
}
