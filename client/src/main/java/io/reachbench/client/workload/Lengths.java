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
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;

/** A distribution of field or scan lengths. */
record Lengths(int min, int max, ToIntFunction<SplittableRandom> draw) {
    static Lengths ofFields(Settings settings) {
        int length = settings.get(FIELD_LENGTH);
        return switch (settings.get(FIELD_LENGTHS)) {
            case CONSTANT -> new Lengths(length, length, random -> length);
            case UNIFORM -> uniform(settings, MIN_FIELD_LENGTH, FIELD_LENGTH);
            case ZIPFIAN -> uniform(settings, MIN_FIELD_LENGTH, FIELD_LENGTH).zipfian();
            case HISTOGRAM -> LengthHistogram.read(settings.get(FIELD_LENGTH_HISTOGRAM));
        };
    }

    static Lengths ofScans(Settings settings) {
        return switch (settings.get(SCAN_LENGTHS)) {
            case UNIFORM -> uniform(settings, MIN_SCAN_LENGTH, MAX_SCAN_LENGTH);
            case ZIPFIAN -> uniform(settings, MIN_SCAN_LENGTH, MAX_SCAN_LENGTH).zipfian();
        };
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
