package io.reachbench.client.workload;

import static io.reachbench.client.workload.WorkloadSettings.INSERT_COUNT;
import static io.reachbench.client.workload.WorkloadSettings.INSERT_START;
import static io.reachbench.client.workload.WorkloadSettings.RECORD_COUNT;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Settings;

/** The table has {@code total} records, of which this client requests {@code count} from {@code first} on. */
record RecordRange(long total, long first, long count) {
    static RecordRange from(Settings settings) {
        long given = settings.get(RECORD_COUNT);
        long total = given == 0 ? Integer.MAX_VALUE : given;
        long first = settings.get(INSERT_START);
        if (first >= total && given > 0 && settings.get(INSERT_COUNT).isEmpty()) {
            // YCSB loads recordcount records from there, which is how a table is extended.
            return new RecordRange(first + given, first, given);
        }
        if (first >= total) {
            throw new BadInputException(
                    settings.describe(INSERT_START) + " must be less than " + settings.describe(RECORD_COUNT));
        }
        long count = settings.get(INSERT_COUNT).orElse(total - first);
        if (first + count > total) {
            throw new BadInputException(settings.describe(INSERT_START) + " plus " + settings.describe(INSERT_COUNT)
                    + " must not exceed " + settings.describe(RECORD_COUNT));
        }
        return new RecordRange(total, first, count);
    }

    /** Those that a load stores. Without {@code insertcount}, YCSB loads {@code recordcount} wherever it starts. */
    RecordRange loaded(Settings settings) {
        long given = settings.get(RECORD_COUNT);
        return given == 0 || settings.get(INSERT_COUNT).isPresent()
                ? this
                : new RecordRange(first + given, first, given);
    }
}
