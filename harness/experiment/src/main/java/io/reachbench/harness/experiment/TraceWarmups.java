package io.reachbench.harness.experiment;

import io.reachbench.api.Binding;
import io.reachbench.api.Settings;
import io.reachbench.client.trace.TraceSettings;
import io.reachbench.client.trace.TraceWorkload;
import io.reachbench.runtime.TopologyBinding;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Chooses how many of a trace's first requests are left out of its runs. All runs of one trace get the same number. */
public final class TraceWarmups {
    private final Map<Path, Long> byTrace = new HashMap<>();

    /** Takes the number that this run sets, or that it needs to preload its cache, unless an earlier run gave one. */
    public TraceWarmups note(Binding binding, Settings settings) {
        Optional<Path> file = settings.get(TraceSettings.FILE);
        if (file.isPresent() && !byTrace.containsKey(file.get())) {
            settings.get(TraceSettings.WARMUP)
                    .or(() -> needed(binding, settings))
                    .ifPresent(requests -> byTrace.put(file.get(), requests));
        }
        return this;
    }

    /** The settings with their trace's {@code trace.warmup}, unless they have their own. */
    public Settings addedTo(Settings settings) {
        return settings.get(TraceSettings.FILE)
                .filter(file -> settings.get(TraceSettings.WARMUP).isEmpty())
                .map(byTrace::get)
                .map(requests -> settings.with(TraceSettings.WARMUP.name(), requests.toString()))
                .orElse(settings);
    }

    private static Optional<Long> needed(Binding binding, Settings settings) {
        TraceWorkload trace = (TraceWorkload) TraceWorkload.orCore(settings, warning -> {});
        return TopologyBinding.of(binding)
                .flatMap(declared -> declared.topology(settings, trace).cache())
                .filter(cache -> cache.preloadsHottest() && !settings.get(TraceSettings.LOOKAHEAD))
                .map(cache -> trace.warmupRequests());
    }
}
