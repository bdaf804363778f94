package io.reachbench.harness.config;

import io.reachbench.api.Setting;
import io.reachbench.api.Status;
import io.reachbench.text.DeclaredSettings;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** YCSB's properties for what {@code load} and {@code run} print. They keep its names and defaults. */
public final class OutputSettings {
    /** One way to report a section's times. */
    public enum Format {
        HDRHISTOGRAM,
        HISTOGRAM,
        TIMESERIES,
        RAW
    }

    /** Where the plain sections' latency starts. */
    public enum Interval {
        OP,
        INTENDED,
        BOTH
    }

    /** How rows are written. */
    public enum Exporter {
        TEXT("Text"),
        JSON("JSON"),
        JSON_ARRAY("JSONArray");

        private final String className;

        Exporter(String prefix) {
            className = prefix + "MeasurementsExporter";
        }
    }

    private static final List<String> TYPES =
            List.of("hdrhistogram", "histogram", "timeseries", "raw", "hdrhistogram+histogram", "hdrhistogram+raw");
    private static final String EXPORTERS = "site.ycsb.measurements.exporter.";

    public static final Setting<List<Format>> TYPE = Setting.of(
            "measurementtype",
            "one of " + String.join(", ", TYPES),
            TYPES.get(0),
            "How latencies are reported.",
            OutputSettings::formats);
    public static final Setting<Interval> INTERVAL = Setting.choice(
            "measurement.interval",
            Interval.OP,
            "Whether latency starts when an operation is issued or is due. A run with a target reports both.");
    public static final Setting<List<Double>> PERCENTILES = Setting.of(
            "hdrhistogram.percentiles",
            "numbers from 0 to 100, with commas between them",
            "95,99",
            "The latency percentiles that load and run print.",
            text -> Arrays.stream(text.split(",", -1))
                    .map(OutputSettings::percentile)
                    .toList());
    public static final Setting<Boolean> HDR_FILES = Setting.flag(
            "hdrhistogram.fileoutput", "false", "Log each section's histogram of every status.interval to a file.");
    public static final Setting<String> HDR_PATH =
            Setting.text("hdrhistogram.output.path", "", "What precedes READ.hdr and so on in those files' paths.");
    public static final Setting<Boolean> VERBOSE =
            Setting.flag("measurement.histogram.verbose", "false", "Print a row for each bucket of a histogram.");
    public static final Setting<Integer> BUCKETS = Setting.integer(
            "histogram.buckets", 1000, 1, 1_000_000, "One-millisecond buckets of measurementtype=histogram.");
    public static final Setting<Integer> GRANULARITY = Setting.integer(
            "timeseries.granularity", 1000, 1, 86_400_000, "Milliseconds in a row of measurementtype=timeseries.");
    public static final Setting<Optional<Path>> RAW_FILE = Setting.path(
                    "measurement.raw.output_file",
                    "",
                    "The file that raw samples are added to. Unset: standard output.")
            .optional();
    public static final Setting<Boolean> RAW_NO_SUMMARY =
            Setting.flag("measurement.raw.no_summary", "false", "Leave out the percentiles of measurementtype=raw.");
    public static final Setting<Boolean> EACH_ERROR = Setting.flag(
            "reportlatencyforeacherror", "false", "Give each failing status a section, such as READ-TIMEOUT.");
    public static final Setting<Set<Status>> TRACKED_ERRORS = Setting.of(
            "latencytrackederrors",
            "some of " + Arrays.stream(Status.values()).map(Status::name).collect(Collectors.joining(", "))
                    + ", with commas between them",
            "",
            "The failing statuses that get a section each.",
            OutputSettings::statuses);
    public static final Setting<Exporter> EXPORTER = Setting.of(
            "exporter",
            "YCSB's TextMeasurementsExporter, JSONMeasurementsExporter or JSONArrayMeasurementsExporter",
            EXPORTERS + Exporter.TEXT.className,
            "How the rows are written.",
            OutputSettings::exporter);
    public static final Setting<Optional<Path>> EXPORT_FILE = Setting.path(
                    "exportfile", "", "The file that the rows replace. Unset: standard output.")
            .optional();

    public static final List<Setting<?>> ALL = DeclaredSettings.in(OutputSettings.class);

    private OutputSettings() {}

    private static List<Format> formats(String text) {
        String type = text.toLowerCase(Locale.ROOT).replace(" ", "");
        if (!TYPES.contains(type)) {
            throw new IllegalArgumentException();
        }
        return Arrays.stream(type.toUpperCase(Locale.ROOT).split("\\+", -1))
                .map(Format::valueOf)
                .toList();
    }

    private static double percentile(String text) {
        if (!text.strip().matches("\\d{1,2}(\\.\\d+)?|100(\\.0+)?")) {
            throw new IllegalArgumentException();
        }
        return Double.parseDouble(text);
    }

    private static Set<Status> statuses(String text) {
        return Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .map(name -> Arrays.stream(Status.values())
                        .filter(status -> status.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(IllegalArgumentException::new))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Exporter exporter(String text) {
        String name = text.replaceFirst("^(site|com\\.yahoo)\\.ycsb\\.measurements\\.exporter\\.", "");
        return Arrays.stream(Exporter.values())
                .filter(exporter -> exporter.className.equalsIgnoreCase(name)
                        || exporter.className.equalsIgnoreCase(name + "MeasurementsExporter"))
                .findFirst()
                .orElseThrow(IllegalArgumentException::new);
    }
}
