package io.reachbench.protocol.codec;

import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import io.reachbench.protocol.rack.FieldList;
import io.reachbench.protocol.rack.RecordShape;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Between rows and the bytes that the rack stores. The workload's first field is stored under the empty name, so a
 * record of that field alone is just its value.
 */
final class RecordCodec {
    private static final int FEW_FIELDS = 16;

    private final List<String> names;
    private final byte[][] storedNames;
    private final Map<String, byte[]> storedNameOf = new HashMap<>();
    private final FieldList fields = new FieldList();
    private final Bytes otherName = new Bytes();
    private int lastSeen;

    RecordCodec(List<String> fieldNames) {
        names = List.copyOf(fieldNames);
        storedNames = new byte[names.size()][];
        for (int i = 0; i < storedNames.length; i++) {
            storedNames[i] = i == 0 ? new byte[0] : names.get(i).getBytes(StandardCharsets.UTF_8);
            storedNameOf.put(names.get(i), storedNames[i]);
        }
    }

    /** Whether updating these fields replaces the whole record, as it does when the workload has one field. */
    boolean isWholeRecord(Row row) {
        return names.size() == 1 && isBare(row);
    }

    boolean isBare(Row row) {
        return row.fieldCount() == 1 && !names.isEmpty() && row.name(0).equals(names.get(0));
    }

    /** Writes the row as a {@link RecordShape#FIELDS} record. Returns false if a name is too long. */
    boolean encodeFields(Row row, Bytes record) {
        record.clear();
        for (int i = 0; i < row.fieldCount(); i++) {
            byte[] name = storedNameOf.get(row.name(i));
            if (name == null) {
                name = row.name(i).getBytes(StandardCharsets.UTF_8);
            }
            if (name.length > FieldList.MAX_NAME_BYTES) {
                return false;
            }
            FieldList.append(record, name, row.value(i));
        }
        return true;
    }

    /** Adds the {@code wanted} fields of a record to {@code row}, or all if there are none. */
    void decode(int shape, byte[] record, int offset, int length, List<String> wanted, Row row) {
        // dataintegrity names every field, and a search for each would take quadratic time.
        boolean named = wanted.size() == names.size() && names.size() > FEW_FIELDS && wanted.equals(names);
        fields.open(shape, record, offset, length);
        while (fields.next()) {
            String name = currentName();
            if (wanted.isEmpty() || (named ? storedNameOf.containsKey(name) : wanted.contains(name))) {
                fields.copyValue(row.add(name));
            }
        }
    }

    /** Fields mostly come in the workload's order, so the search starts after the last one found. */
    private String currentName() {
        for (int tried = 0; tried < storedNames.length; tried++) {
            lastSeen = lastSeen + 1 == storedNames.length ? 0 : lastSeen + 1;
            if (fields.isNamed(storedNames[lastSeen])) {
                return names.get(lastSeen);
            }
        }
        return fields.copyName(otherName).toString();
    }
}
