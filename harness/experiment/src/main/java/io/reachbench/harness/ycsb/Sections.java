package io.reachbench.harness.ycsb;

import io.reachbench.api.Settings;
import io.reachbench.api.Status;
import io.reachbench.client.measure.LatencyKey;
import io.reachbench.client.measure.OutcomeTally;
import io.reachbench.client.measure.Timing;
import io.reachbench.client.workload.Action;
import io.reachbench.harness.config.OutputSettings;
import io.reachbench.harness.config.OutputSettings.Format;
import io.reachbench.harness.config.OutputSettings.Interval;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Groups a run's latencies into YCSB's sections. */
final class Sections {
    private static final Set<Timing> SERVICE = Set.of(Timing.OPERATION, Timing.STEP);
    private static final Set<Timing> SCHEDULED = Set.of(Timing.SCHEDULED_OPERATION, Timing.SCHEDULED_STEP);

    private final List<Format> formats;
    private final Set<Status> ownSection;
    private final List<Section> sections = new ArrayList<>();

    private Sections(Settings settings) {
        formats = settings.get(OutputSettings.TYPE);
        ownSection = settings.get(OutputSettings.EACH_ERROR)
                ? EnumSet.allOf(Status.class)
                : settings.get(OutputSettings.TRACKED_ERRORS);
    }

    /** The sections for which the tally has something, in the order they are printed. */
    static List<Section> of(Settings settings, OutcomeTally tally) {
        boolean paced = tally.of(Timing.SCHEDULED_OPERATION).count(status -> true) > 0;
        return possible(settings, paced).stream()
                .filter(section -> section.appearsIn(tally))
                .toList();
    }

    /** Those of one key space, as in {@code users:READ}. They are histograms, whatever the measurement type. */
    static List<Section> ofKeySpace(String name, OutcomeTally tally) {
        return of(Settings.empty(), tally).stream()
                .map(section ->
                        new Section(name + ":" + section.name(), section.format(), section.timed(), section.returns()))
                .toList();
    }

    /** The names of the histograms that any run with these settings could have. */
    static List<String> names(Settings settings) {
        return possible(settings, true).stream()
                .filter(section -> section.format() == Format.HDRHISTOGRAM)
                .map(Section::name)
                .toList();
    }

    private static List<Section> possible(Settings settings, boolean paced) {
        // Without a schedule, an operation is due when it is issued.
        Set<Timing> intended = paced ? SCHEDULED : SERVICE;
        Interval interval = settings.get(OutputSettings.INTERVAL);
        Sections all = new Sections(settings);
        all.addActions("", interval == Interval.INTENDED ? intended : SERVICE);
        Predicate<LatencyKey> checks = key -> key.timing() == Timing.VERIFY;
        all.add("VERIFY", checks, checks);
        if (interval == Interval.INTENDED && paced) {
            all.addActions("Service-", SERVICE);
        } else if (interval == Interval.BOTH || paced) {
            all.addActions("Intended-", intended);
        }
        return all.sections;
    }

    private void addActions(String prefix, Set<Timing> timings) {
        for (Action action : Action.values()) {
            String name = prefix + action.label();
            Predicate<LatencyKey> all = key -> key.action() == action && timings.contains(key.timing());
            // A read-modify-write's statuses are counted under its two requests.
            boolean whole = action == Action.READ_MODIFY_WRITE;
            Predicate<LatencyKey> good = key -> key.status().answered() && (whole || key.status() != Status.NOT_FOUND);
            add(name, all.and(good), prefix.isEmpty() && !whole ? all : key -> false);
            Predicate<LatencyKey> bad = all.and(good.negate());
            add(name + "-FAILED", bad.and(key -> !ownSection.contains(key.status())), key -> false);
            for (Status status : Status.values()) {
                if (ownSection.contains(status)) {
                    add(name + "-" + status, bad.and(key -> key.status() == status), key -> false);
                }
            }
        }
        add(prefix + "CLEANUP", key -> key.timing() == Timing.CLEANUP, key -> false);
    }

    private void add(String name, Predicate<LatencyKey> timed, Predicate<LatencyKey> returns) {
        if (formats.size() == 1) {
            sections.add(new Section(name, formats.get(0), timed, returns));
        } else {
            Format second = formats.get(1);
            sections.add(new Section("Hdr" + name, formats.get(0), timed, returns));
            sections.add(new Section((second == Format.RAW ? "Raw" : "Bucket") + name, second, timed, key -> false));
        }
    }
}
