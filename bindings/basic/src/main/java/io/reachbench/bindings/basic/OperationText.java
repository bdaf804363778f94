package io.reachbench.bindings.basic;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/** An operation as YCSB prints it. YCSB keeps fields in hash tables, so these do too, to list them in its order. */
final class OperationText {
    private OperationText() {}

    static String of(Operation operation) {
        String target = operation.kind() + " " + operation.table() + " " + operation.key();
        return switch (operation.kind()) {
            case READ -> target + wanted(operation);
            case SCAN -> target + " " + operation.scanLength() + wanted(operation);
            case INSERT, UPDATE -> target + written(operation.row());
            case DELETE -> target;
        };
    }

    /** What makes two operations of a kind the same, for which a scan's length does not count. */
    static String identity(Operation operation) {
        return operation.table() + " " + operation.key() + wanted(operation) + written(operation.row());
    }

    private static String wanted(Operation operation) {
        return operation.wantedFields().isEmpty()
                ? " [ <all fields>]"
                : bracketed(new HashSet<>(operation.wantedFields()));
    }

    private static String written(Row row) {
        Map<String, Bytes> fields = new HashMap<>();
        for (int field = 0; field < row.fieldCount(); field++) {
            fields.put(row.name(field), row.value(field));
        }
        return bracketed(fields.entrySet());
    }

    private static String bracketed(Collection<?> items) {
        StringBuilder text = new StringBuilder(" [ ");
        items.forEach(item -> text.append(item).append(' '));
        return text.append(']').toString();
    }
}
