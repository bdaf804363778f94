package io.reachbench.client.workload;

import static io.reachbench.client.workload.WorkloadSettings.FIELD_LENGTH;
import static io.reachbench.client.workload.WorkloadSettings.FIELD_LENGTHS;
import static io.reachbench.client.workload.WorkloadSettings.FIELD_LENGTH_HISTOGRAM;
import static io.reachbench.client.workload.WorkloadSettings.MAX_SCAN_LENGTH;
import static io.reachbench.client.workload.WorkloadSettings.MIN_FIELD_LENGTH;
import static io.reachbench.client.workload.WorkloadSettings.MIN_SCAN_LENGTH;
import static io.reachbench.client.workload.WorkloadSettings.SCAN_LENGTHS;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Setting;
import io.reachbench.api.Settings;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** A distribution of field or scan lengths. */
record Lengths(int min, int max, ToIntFunction<SplittableRandom> draw) {
    static Lengths ofFields(Settings settings) {
        int length = settings.get(FIELD_LENGTH);
        return settings.get(WorkloadSettings.WEIGHTED_FIELD_LENGTHS).orElseGet(() -> switch (settings.get(
                FIELD_LENGTHS)) {
            case CONSTANT -> new Lengths(length, length, random -> length);
            case UNIFORM -> uniform(settings, MIN_FIELD_LENGTH, FIELD_LENGTH);
            case ZIPFIAN -> uniform(settings, MIN_FIELD_LENGTH, FIELD_LENGTH).zipfian();
            case HISTOGRAM -> LengthHistogram.read(settings.get(FIELD_LENGTH_HISTOGRAM));
            case PARETO ->
                settings.get(WorkloadSettings.FIELD_PARETO).within(uniform(settings, MIN_FIELD_LENGTH, FIELD_LENGTH));
        });
    }

    static Lengths ofScans(Settings settings) {
        return switch (settings.get(SCAN_LENGTHS)) {
            case UNIFORM -> uniform(settings, MIN_SCAN_LENGTH, MAX_SCAN_LENGTH);
            case ZIPFIAN -> uniform(settings, MIN_SCAN_LENGTH, MAX_SCAN_LENGTH).zipfian();
            case PARETO ->
                settings.get(WorkloadSettings.SCAN_PARETO).within(uniform(settings, MIN_SCAN_LENGTH, MAX_SCAN_LENGTH));
        };
    }

    /** Reads {@code 16} or {@code 16:0.9,64:0.1}. Throws {@link IllegalArgumentException}. */
    static Lengths weighted(String text, int min, int max) {
        String[] items = text.split("\\s*,\\s*", -1);
        SortedMap<Integer, Double> weights = new TreeMap<>();
        for (String item : items) {
            String[] parts = item.split("\\s*:\\s*", -1);
            // Without weights, 1,024 could be one length or two.
            boolean wellFormed =
                    parts[0].matches("\\d{1,9}") && (parts.length == 2 || (parts.length == 1 && items.length == 1));
            int length = wellFormed ? Integer.parseInt(parts[0]) : -1;
            if (length < min || length > max) {
                throw new IllegalArgumentException();
            }
            weights.merge(length, parts.length == 1 ? 1 : positive(parts[1]), Double::sum);
        }
        return weighted(weights);
    }

    /** Takes at least one length, and weights above 0. */
    static Lengths weighted(SortedMap<Integer, Double> weights) {
        int[] lengths = weights.keySet().stream().mapToInt(Integer::intValue).toArray();
        AliasTable table = new AliasTable(
                weights.values().stream().mapToDouble(Double::doubleValue).toArray());
        return new Lengths(lengths[0], weights.lastKey(), random -> lengths[table.pick(random.nextLong())]);
    }

    static double positive(String text) {
        if (!text.matches("\\d{0,9}\\.?\\d{1,18}") || Double.parseDouble(text) == 0) {
            throw new IllegalArgumentException("'" + text + "' is no number above 0");
        }
        return Double.parseDouble(text);
    }

    int next(SplittableRandom random) {
        return draw.applyAsInt(random);
    }

    private static Lengths uniform(Settings settings, Setting<Integer> least, Setting<Integer> most) {
        int min = settings.get(least);
        int max = settings.get(most);
        if (min > max) {
            throw new BadInputException(settings.describe(least) + " must not exceed " + settings.describe(most));
        }
        return new Lengths(min, max, random -> min + random.nextInt(max - min + 1));
    }

    /** The same range, with the shortest lengths the likeliest. */
    private Lengths zipfian() {
        GrayZipf ranks = new GrayZipf(max - min + 1);
        return new Lengths(min, max, random -> min + (int) ranks.next(random));
    }
}
