package io.reachbench.client.workload;

import io.reachbench.api.Row;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.WorkloadSettings.FieldLengths;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** A few of the records that the core workload's run phase expects to find, and what they must look like. */
public final class RecordSample {
    /** So many equal lengths are not drawn by chance, even from the two values of a Zipfian distribution. */
    private static final int ENOUGH_VALUES = 64;

    private final Settings settings;
    private final CoreWorkload workload;
    private final Set<String> fieldNames;
    private final IntSummaryStatistics lengths = new IntSummaryStatistics();

    public RecordSample(Settings settings) {
        this.settings = settings;
        workload = new CoreWorkload(settings);
        fieldNames = new HashSet<>(workload.fieldNames());
    }

    /** The first and the last that the run requests, and others evenly between them. */
    public List<byte[]> keys(int limit) {
        return workload.spaces().stream()
                .flatMap(space ->
                        keys(space, Math.max(2, limit / workload.spaces().size())).stream())
                .toList();
    }

    private static List<byte[]> keys(KeySpace space, int limit) {
        RecordRange records = space.records;
        long steps = Math.min(records.count(), limit) - 1;
        return LongStream.rangeClosed(0, steps)
                .map(step -> records.first() + (records.count() - 1) * step / Math.max(1, steps))
                .mapToObj(space.table.keys()::of)
                .toList();
    }

    /** How the next stored record differs from the workload's, in words that follow its key. */
    public Optional<String> difference(Row record) {
        // An update after a delete makes a record of only the fields that it writes.
        if (record.fieldCount() != fieldNames.size() && !workload.deletes()) {
            return Optional.of("has " + record.fieldCount() + (record.fieldCount() == 1 ? " field" : " fields")
                    + ", not " + fieldNames.size());
        }
        int least = workload.minFieldBytes();
        int most = workload.maxFieldBytes();
        for (int field = 0; field < record.fieldCount(); field++) {
            int length = record.value(field).length();
            if (!fieldNames.contains(record.name(field))) {
                return Optional.of("has the field " + record.name(field) + ", which the workload lacks");
            }
            if (length < least || length > most) {
                return Optional.of("has a field of " + length + " bytes, not "
                        + (least == most ? Integer.toString(least) : least + " to " + most));
            }
            lengths.accept(length);
        }
        boolean shouldVary = least < most
                && workload.spaces().size() == 1
                && settings.get(WorkloadSettings.WEIGHTED_FIELD_LENGTHS).isEmpty()
                && Set.of(FieldLengths.UNIFORM, FieldLengths.ZIPFIAN)
                        .contains(settings.get(WorkloadSettings.FIELD_LENGTHS));
        return shouldVary && lengths.getCount() >= ENOUGH_VALUES && lengths.getMin() == lengths.getMax()
                ? Optional.of("has, like the others, only fields of " + lengths.getMin() + " bytes, not of " + least
                        + " to " + most)
                : Optional.empty();
    }
}
