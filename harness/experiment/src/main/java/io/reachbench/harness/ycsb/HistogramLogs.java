package io.reachbench.harness.ycsb;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.harness.config.HarnessSettings;
import io.reachbench.harness.config.OutputSettings;
import io.reachbench.harness.config.OutputSettings.Format;
import io.reachbench.harness.output.EarlierFiles;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;

/** A file in HdrHistogram's log format for each section, with a histogram for each {@code status.interval}. */
final class HistogramLogs implements AutoCloseable {
    private record Log(PrintStream file, HistogramLogWriter writer) {}

    private static final Pattern SIGNATURE = Pattern.compile("^#\\[Logging for: ");

    private final Settings settings;
    private final EarlierFiles earlier;
    private final Consumer<String> errors;
    private final Intervals intervals;
    private final Map<String, Log> logs = new HashMap<>();

    HistogramLogs(Settings settings, EarlierFiles earlier, Consumer<String> errors) {
        this.earlier = earlier;
        this.settings = settings;
        this.errors = errors;
        intervals = new Intervals(settings.get(HarnessSettings.STATUS_SECONDS));
    }

    static String pathOf(Settings settings, String section) {
        return settings.get(OutputSettings.HDR_PATH) + section + ".hdr";
    }

    /** Refuses to replace a file that is not such a log, for every section that a run could have. */
    static void requireOurs(Settings settings) {
        Sections.names(settings)
                .forEach(section -> EarlierFiles.requireOurs(Path.of(pathOf(settings, section)), SIGNATURE));
    }

    void at(Progress progress) {
        intervals.at(progress).ifPresent(interval -> {
            for (Section section : Sections.of(settings, interval.tally())) {
                if (section.format() == Format.HDRHISTOGRAM) {
                    append(section, interval, progress.collector().startMillis());
                }
            }
        });
    }

    @Override
    public void close() {
        logs.forEach((path, log) -> {
            log.file().close();
            if (log.file().checkError()) {
                errors.accept("cannot write all of " + path);
            }
        });
        logs.clear();
    }

    private void append(Section section, Intervals.Interval interval, long startMillis) {
        String path = pathOf(settings, section.name());
        Histogram micros = interval.tally().micros(section.timed());
        micros.setStartTimeStamp(startMillis + interval.fromNanos() / 1_000_000);
        micros.setEndTimeStamp(startMillis + interval.toNanos() / 1_000_000);
        try {
            Log log = logs.get(path);
            if (log == null) {
                earlier.keep(Path.of(path));
                log = open(path, section.name(), startMillis);
                logs.put(path, log);
            }
            log.writer().outputIntervalHistogram(micros);
        } catch (IOException e) {
            errors.accept("cannot write " + path + ": " + FileErrors.reason(e));
        }
    }

    private static Log open(String path, String section, long startMillis) throws IOException {
        PrintStream file = new PrintStream(path, StandardCharsets.UTF_8);
        HistogramLogWriter writer = new HistogramLogWriter(file);
        writer.outputComment("[Logging for: " + section + "]");
        writer.outputLogFormatVersion();
        writer.outputStartTime(startMillis);
        writer.setBaseTime(startMillis);
        writer.outputLegend();
        return new Log(file, writer);
    }
}
