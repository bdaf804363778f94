package io.reachbench.harness.experiment;

import io.reachbench.api.Binding;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.driver.RunPlan;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.client.workload.CoreWorkload;
import io.reachbench.client.workload.WorkloadSettings;
import io.reachbench.client.workload.WorkloadSource;
import io.reachbench.harness.config.Catalog;
import io.reachbench.runtime.StoringBinding;
import io.reachbench.server.ServerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One phase of a workload against one binding. {@link TrialRunner} runs it.
 *
 * @param cappedWindow whether its default window is the one that all the capped runs of a comparison use
 * @param loadsFirst whether the records are loaded between the system's start and the phase
 */
public record Trial(
        TrialRuntime runtime,
        Binding binding,
        Settings settings,
        Phase phase,
        RunPlan.Extent extent,
        boolean cappedWindow,
        boolean loadsFirst) {

    /** Few lines of a trace are longer. */
    private static final long TRACE_LINE_BYTES = 100;

    /** The phase as the settings describe it. Throws {@code BadInputException} if they contradict each other. */
    public static Trial of(TrialRuntime runtime, Binding binding, Settings given, Phase phase) {
        Settings adapted = runtime.adapt(given);
        boolean load = phase == Phase.LOAD;
        Settings settings = load ? adapted.with(DriverSettings.WARMUP.name(), "0") : adapted;
        // A trace ends by itself.
        long operations = 0;
        WorkloadSource workload = TraceWorkload.orCore(adapted, warning -> {});
        if (workload instanceof CoreWorkload core) {
            operations = load ? core.recordsToLoad() : settings.get(WorkloadSettings.OPERATION_COUNT);
        } else if (!load) {
            settings = new TraceWarmups().note(binding, settings).addedTo(settings);
        }
        return new Trial(runtime, binding, settings, phase, RunPlan.Extent.from(settings, operations), false, false);
    }

    /** Another trial on this one's data. It keeps this one's {@code datadir} even if the runtime would remove that. */
    public Trial onSameData(Settings other, Phase otherPhase) {
        Trial trial = of(runtime, binding, other, otherPhase);
        return settings.isSet(ServerSettings.DATADIR) && !trial.settings.isSet(ServerSettings.DATADIR)
                ? trial.with(ServerSettings.DATADIR, settings.text(ServerSettings.DATADIR))
                : trial;
    }

    /** The same trial, after a load of its own. Throws {@code BadInputException} if the settings describe no load. */
    public Trial loadingFirst() {
        var unused = InitialLoad.before(this);
        return new Trial(runtime, binding, settings, phase, extent, cappedWindow, true);
    }

    /** The same trial for a fixed time, however many operations that is. */
    public Trial timed(Duration warmup, Duration time) {
        Trial warmed = withWarmup(warmup);
        if (isTrace()) {
            warmed = warmed.with(TraceSettings.REPEAT, true);
        }
        return new Trial(
                runtime,
                binding,
                warmed.settings,
                phase,
                new RunPlan.Extent(warmup, 0, time),
                cappedWindow,
                loadsFirst);
    }

    /** The same trial for a number of operations. */
    public Trial counted(long operations) {
        return new Trial(
                runtime,
                binding,
                settings,
                phase,
                new RunPlan.Extent(extent.warmup(), operations, extent.time()),
                cappedWindow,
                loadsFirst);
    }

    public Trial withWarmup(Duration warmup) {
        Settings warmed = settings.with(DriverSettings.WARMUP.name(), warmup.toNanos() / 1000 + "us");
        return new Trial(
                runtime,
                binding,
                warmed,
                phase,
                new RunPlan.Extent(warmed.get(DriverSettings.WARMUP), extent.operations(), extent.time()),
                cappedWindow,
                loadsFirst);
    }

    public Trial withCappedWindow() {
        return new Trial(runtime, binding, settings, phase, extent, true, loadsFirst);
    }

    public Trial with(Setting<?> setting, Object value) {
        Settings changed = settings.with(setting.name(), value.toString());
        return new Trial(runtime, binding, changed, phase, extent, cappedWindow, loadsFirst);
    }

    /** Every property that the trial reads. */
    public List<Setting<?>> declaredSettings() {
        return Catalog.declaredFor(binding, runtime.settings());
    }

    /** The settings that give up a safety promise, as {@code name=value}. */
    List<String> unsafeSettings() {
        return declaredSettings().stream()
                .filter(settings::isUnsafe)
                .map(setting -> setting.name() + "=" + settings.text(setting))
                .toList();
    }

    /** The workload, without its warnings, which the run gives. */
    public WorkloadSource workload() {
        return TraceWorkload.orCore(settings, warning -> {});
    }

    public boolean isTrace() {
        return TraceWorkload.isNamedIn(settings);
    }

    public Optional<StoringBinding> dataFiles() {
        return runtime.dataFiles(binding);
    }

    public Retention retention() {
        return Retention.of(binding, settings);
    }

    /** Its extent, with about the least number of operations that a trace will give. */
    public RunPlan.Extent expectedExtent() {
        Optional<Path> trace = settings.get(TraceSettings.FILE).filter(file -> !settings.get(TraceSettings.REPEAT));
        if (trace.isEmpty()) {
            return extent;
        }
        long inFile = Math.max(1, trace.get().toFile().length() / TRACE_LINE_BYTES);
        long count = settings.get(WorkloadSettings.OPERATION_COUNT);
        return new RunPlan.Extent(extent.warmup(), count == 0 ? inFile : Math.min(count, inFile), extent.time());
    }

    /** Whether only the user can end it. */
    public boolean endless() {
        boolean traceEnds = isTrace() && (phase == Phase.LOAD || !settings.get(TraceSettings.REPEAT));
        return extent.endless() && !traceEnds;
    }

    /** What to tell the user as it begins. */
    public String announcement() {
        return binding.name() + ": " + (phase == Phase.LOAD ? "loading the records" : "running")
                + (endless() ? " until Ctrl-C, since neither operationcount nor maxexecutiontime is set" : "");
    }
}
