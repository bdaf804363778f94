package io.reachbench.harness.ycsb;

import static io.reachbench.harness.config.OutputSettings.EXPORTER;
import static io.reachbench.harness.config.OutputSettings.EXPORT_FILE;
import static io.reachbench.harness.config.OutputSettings.GRANULARITY;
import static io.reachbench.harness.config.OutputSettings.HDR_FILES;
import static io.reachbench.harness.config.OutputSettings.HDR_PATH;
import static io.reachbench.harness.config.OutputSettings.RAW_FILE;
import static io.reachbench.harness.config.OutputSettings.TYPE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.reachbench.api.BadInputException;
import io.reachbench.api.RunFailedException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.bindings.stock.StockBinding;
import io.reachbench.client.driver.Progress;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.TallyCollector;
import io.reachbench.harness.config.OutputSettings.Exporter;
import io.reachbench.harness.config.OutputSettings.Format;
import io.reachbench.harness.experiment.RunResult;
import io.reachbench.harness.output.EarlierFiles;
import io.reachbench.harness.report.Rows;
import io.reachbench.harness.report.RunRows;
import io.reachbench.harness.results.RunRecord;
import io.reachbench.text.FileErrors;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one {@code load} or {@code run} prints and writes. It is made before the run, so that a bad path wastes none.
 */
public final class YcsbOutput implements AutoCloseable {
    private static final Pattern OF_ROWS = Pattern.compile("OVERALL");
    private static final Pattern OF_SAMPLES = Pattern.compile("latency raw data");

    private final EarlierFiles earlier;
    private final Settings settings;
    private final Consumer<String> warnings;
    private final Set<String> errors = new LinkedHashSet<>();
    private final @Nullable HistogramLogs logs;
    private final @Nullable TimeSeries steps;
    private final @Nullable RawSamples samples;
    private final TallyCollector collector;
    private boolean exported;

    /** Throws {@link BadInputException} if a file that the settings name cannot be written, or is not ours. */
    public YcsbOutput(Settings settings, Consumer<String> warnings, Consumer<String> notes) {
        earlier = new EarlierFiles(notes);
        this.settings = settings;
        this.warnings = warnings;
        List<Format> formats = settings.get(TYPE);
        boolean logged = settings.get(HDR_FILES) && formats.contains(Format.HDRHISTOGRAM);
        settings.get(EXPORT_FILE).ifPresent(file -> requireWritable(EXPORT_FILE, file));
        settings.get(EXPORT_FILE).ifPresent(file -> EarlierFiles.requireOurs(file, OF_ROWS));
        if (logged) {
            requireWritable(HDR_PATH, Path.of(HistogramLogs.pathOf(settings, "READ")));
            HistogramLogs.requireOurs(settings);
        } else if (settings.get(HDR_FILES)) {
            warnings.accept(settings.describe(HDR_FILES) + " has no effect with " + settings.describe(TYPE) + ".");
        }
        if (formats.contains(Format.RAW)) {
            settings.get(RAW_FILE).ifPresent(file -> requireWritable(RAW_FILE, file));
            settings.get(RAW_FILE).ifPresent(file -> EarlierFiles.requireOurs(file, OF_SAMPLES));
        }
        logs = logged ? new HistogramLogs(settings, earlier, errors::add) : null;
        steps = formats.contains(Format.TIMESERIES) ? new TimeSeries(settings.get(GRANULARITY)) : null;
        samples = formats.contains(Format.RAW) ? new RawSamples() : null;
        collector = new TallyCollector(steps != null ? steps : samples);
    }

    /** The collector that the run must use. */
    public TallyCollector collector() {
        return collector;
    }

    public void progress(Progress progress) {
        if (logs != null) {
            logs.at(progress);
        }
    }

    /** Writes rows that {@link #finish} will replace, if they go to a plain file. A pipe would get both. */
    public void saveForNow(RunResult soFar) {
        Optional<Path> path = settings.get(EXPORT_FILE)
                .filter(file -> Files.notExists(file) || Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS));
        try {
            if (path.isPresent()) {
                write(rowsOf(soFar), path.get());
            }
        } catch (IOException e) {
            warnings.accept("Could not write " + path.get() + " yet: " + FileErrors.reason(e));
        }
    }

    /** Prints or writes the results, and returns what went wrong in doing so. */
    public List<String> finish(RunResult run, Supplier<List<StockBinding.Measured>> ofBinding, Writer out) {
        Rows rows = rowsOf(run);
        try {
            ProcessRows.ofBinding(rows, ofBinding.get());
        } catch (RunFailedException e) {
            errors.add(String.valueOf(e.getMessage()));
        }
        if (samples != null) {
            writeSamples(samples, Sections.of(settings, run.measured().tally()), out);
        }
        if (steps != null && steps.stepMillis() != settings.get(GRANULARITY)) {
            warnings.accept("A time series has at most " + TimeSeries.MAX_STEPS + " rows, so each covers "
                    + steps.stepMillis() + " ms.");
        }
        if (logs != null) {
            logs.close();
        }
        export(rows, out);
        return List.copyOf(errors);
    }

    @Override
    public void close() {
        if (logs != null) {
            logs.close();
        }
        try {
            if (samples != null) {
                samples.close();
            }
        } catch (IOException e) {
            warnings.accept("Could not remove the temporary file of raw samples: " + e);
        }
    }

    private Rows rowsOf(RunResult run) {
        OutcomeTally tally = run.measured().tally();

        Rows rows = new Rows();
        RunRecord record = run.record();
        RunRows.overall(rows, record);
        ProcessRows.garbageCollection(rows);
        Sections.of(settings, tally).forEach(section -> new LatencyRows(rows, settings, section, tally).add(steps));
        tally.keySpaces()
                .forEach((name, own) -> Sections.ofKeySpace(name, own)
                        .forEach(section -> new LatencyRows(rows, settings, section, own).add(null)));
        RunRows.outcomes(rows, record, run.plan().target(), run.missedTarget());
        RunRows.system(rows, record);
        return rows;
    }

    private void write(Rows rows, Path path) throws IOException {
        if (!exported) {
            earlier.keep(path);
            exported = true;
        }
        try (Writer file = EarlierFiles.isDescriptor(path)
                ? Files.newBufferedWriter(path, StandardOpenOption.APPEND)
                : Files.newBufferedWriter(path)) {
            print(rows, file);
        }
    }

    private void print(Rows rows, Writer out) throws IOException {
        if (settings.get(EXPORTER) == Exporter.TEXT) {
            rows.writeText(out);
        } else {
            rows.writeJson(settings.get(EXPORTER) == Exporter.JSON_ARRAY, out);
        }
        out.flush();
    }

    private void writeSamples(RawSamples raw, List<Section> sections, Writer out) {
        Optional<Path> path = settings.get(RAW_FILE);
        try (Writer file = path.isEmpty() ? null : Files.newBufferedWriter(path.get(), CREATE, APPEND)) {
            for (Section section : sections) {
                if (section.format() == Format.RAW) {
                    raw.write(section, collector.startMillis(), file == null ? out : file);
                }
            }
        } catch (IOException e) {
            errors.add("cannot write the raw samples"
                    + path.map(name -> " to " + name).orElse("") + ": " + FileErrors.reason(e));
        }
    }

    /** Rows that their file does not take go to standard output, so that the run is not lost. */
    private void export(Rows rows, Writer out) {
        Optional<Path> path = settings.get(EXPORT_FILE);
        if (path.isPresent()) {
            try {
                write(rows, path.get());
                return;
            } catch (IOException e) {
                errors.add(
                        "cannot write " + path.get() + ", so the rows are on standard output: " + FileErrors.reason(e));
            }
        }
        try {
            print(rows, out);
        } catch (IOException e) {
            errors.add("cannot print the results: " + e.getMessage());
        }
    }

    private void requireWritable(Setting<?> setting, Path file) {
        Path folder = file.toAbsolutePath().resolveSibling("");
        String refusal = settings.describe(setting) + ": ";
        if (Files.isDirectory(file)) {
            throw new BadInputException(refusal + file + " is a directory");
        }
        if (!Files.isDirectory(folder)) {
            throw new BadInputException(refusal + "there is no directory " + folder);
        }
        if (!Files.isWritable(Files.exists(file) ? file : folder)) {
            throw new BadInputException(refusal + "permission denied");
        }
    }
}
