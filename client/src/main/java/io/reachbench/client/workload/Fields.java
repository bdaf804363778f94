package io.reachbench.client.workload;

import static io.reachbench.client.workload.WorkloadSettings.DATA_INTEGRITY;
import static io.reachbench.client.workload.WorkloadSettings.FIELD_COUNT;
import static io.reachbench.client.workload.WorkloadSettings.FIELD_LENGTHS;
import static io.reachbench.client.workload.WorkloadSettings.FIELD_NAME_PREFIX;
import static io.reachbench.client.workload.WorkloadSettings.READ_ALL_FIELDS;
import static io.reachbench.client.workload.WorkloadSettings.READ_ALL_FIELDS_BY_NAME;
import static io.reachbench.client.workload.WorkloadSettings.WRITE_ALL_FIELDS;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Row;
import io.reachbench.api.Settings;
import io.reachbench.client.workload.WorkloadSettings.FieldLengths;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A record's fields, and which of them a request reads or writes. */
final class Fields {
    private final List<String> names;
    private final List<List<String>> readChoices;
    private final Lengths lengths;
    private final boolean writeAll;
    private final boolean checked;

    Fields(Settings settings) {
        String prefix = settings.get(FIELD_NAME_PREFIX);
        names = IntStream.range(0, settings.get(FIELD_COUNT))
                .mapToObj(field -> prefix + field)
                .toList();
        checked = settings.get(DATA_INTEGRITY);
        // Some bindings, such as YCSB's for JDBC, return only the fields that are named.
        readChoices = settings.get(READ_ALL_FIELDS)
                ? List.of(checked || settings.get(READ_ALL_FIELDS_BY_NAME) ? names : List.of())
                : names.stream().map(List::of).toList();
        writeAll = settings.get(WRITE_ALL_FIELDS);
        boolean weighted = settings.get(WorkloadSettings.WEIGHTED_FIELD_LENGTHS).isPresent();
        if (checked && (weighted || settings.get(FIELD_LENGTHS) != FieldLengths.CONSTANT)) {
            throw new BadInputException(settings.describe(DATA_INTEGRITY) + " needs fields of constant length, not "
                    + settings.describe(weighted ? WorkloadSettings.WEIGHTED_FIELD_LENGTHS : FIELD_LENGTHS));
        }
        lengths = Lengths.ofFields(settings);
    }

    List<String> names() {
        return names;
    }

    Lengths lengths() {
        return lengths;
    }

    /** A checker for one thread, or null if values are random. */
    @Nullable
    Integrity newIntegrity(boolean deletes) {
        return checked ? new Integrity(names, lengths.min(), deletes) : null;
    }

    List<String> toRead(SplittableRandom random) {
        return oneOf(readChoices, random);
    }

    void fillForInsert(Row row, SplittableRandom random, @Nullable Integrity integrity) {
        for (int i = 0; i < names.size(); i++) {
            add(row, names.get(i), random, integrity);
        }
    }

    void fillForUpdate(Row row, SplittableRandom random, @Nullable Integrity integrity) {
        if (writeAll) {
            fillForInsert(row, random, integrity);
        } else {
            add(row, oneOf(names, random), random, integrity);
        }
    }

    private void add(Row row, String name, SplittableRandom random, @Nullable Integrity integrity) {
        if (integrity == null) {
            RandomValues.fill(row.add(name), lengths.next(random), random);
        } else {
            integrity.fill(row.add(name), row.key(), name);
        }
    }

    private static <T> T oneOf(List<T> choices, SplittableRandom random) {
        return choices.get(choices.size() == 1 ? 0 : random.nextInt(choices.size()));
    }
}
