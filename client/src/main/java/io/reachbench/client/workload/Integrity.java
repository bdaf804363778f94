package io.reachbench.client.workload;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes and checks values that depend only on their key and field. They are those of YCSB's {@code dataintegrity}, so
 * either tool can check what the other loaded. For one thread's use.
 */
final class Integrity {
    private final List<String> fieldNames;
    private final int fieldBytes;
    private final boolean deletes;
    private final Bytes expected = new Bytes();
    private final Bytes keyInValue = new Bytes();
    private String fault = "";

    /** With {@code deletes}, a record may rightly be absent, or hold only the fields of a later update. */
    Integrity(List<String> fieldNames, int fieldBytes, boolean deletes) {
        this.fieldNames = fieldNames;
        this.fieldBytes = fieldBytes;
        this.deletes = deletes;
    }

    /** The value is {@code key:field}, extended by a colon and the text's own String hash until it is long enough. */
    void fill(Bytes value, Bytes key, String field) {
        value.set(key).append((byte) ':');
        for (int i = 0; i < field.length(); i++) {
            value.append((byte) field.charAt(i));
        }
        int hash = 0;
        int hashed = 0;
        while (value.length() < fieldBytes) {
            value.append((byte) ':');
            for (; hashed < value.length(); hashed++) {
                hash = 31 * hash + (value.array()[hashed] & 0xFF);
            }
            appendDecimal(value, hash);
        }
        value.resize(fieldBytes);
    }

    /** Why the last check gave {@link Status#UNEXPECTED_STATE}. */
    String fault() {
        return fault;
    }

    Status checkRead(Operation read) {
        if (read.resultCount() != 1) {
            return wrong("a read of " + read.key() + " returned " + read.resultCount() + " records");
        }
        return checkRow(read, read.key(), read.result(0));
    }

    /** Checks one lane's scans a row at a time, since a long scan does not keep its rows. */
    final class ScanCheck implements Consumer<Row> {
        private final Operation scan;
        private final Bytes lastKey = new Bytes();
        private int checked;
        private boolean foundStart;
        private @Nullable String firstFault;

        ScanCheck(Operation scan) {
            this.scan = scan;
        }

        /** Call it once the request is built. */
        void begin() {
            scan.onResultDropped(this);
            lastKey.set(scan.key());
            checked = 0;
            foundStart = false;
            firstFault = null;
        }

        @Override
        public void accept(Row row) {
            if (firstFault == null && check(row) != Status.OK) {
                firstFault = fault;
            }
            checked++;
        }

        Status finish() {
            if (scan.resultCount() > scan.scanLength()) {
                return wrong("a scan from " + scan.key() + " returned more records than it asked for");
            }
            while (checked < scan.resultCount()) {
                accept(scan.result(checked));
            }
            if (firstFault != null) {
                return wrong(firstFault);
            }
            return foundStart || deletes ? Status.OK : Status.NOT_FOUND;
        }

        private Status check(Row row) {
            Bytes key = row.key();
            if (key.length() == 0) {
                foundStart = true;
                return checkRow(scan, keyWithin(row), row);
            }
            int order = key.compare(lastKey);
            if (order < 0 || (order == 0 && checked > 0)) {
                return wrong("a scan from " + scan.key() + " returned " + key + " out of order");
            }
            foundStart |= order == 0;
            lastKey.set(key);
            return checkRow(scan, key, row);
        }
    }

    private Status checkRow(Operation request, Bytes key, Row row) {
        List<String> wanted = request.wantedFields().isEmpty() ? fieldNames : request.wantedFields();
        for (int i = 0; i < wanted.size(); i++) {
            String field = wanted.get(i);
            Bytes value = i < row.fieldCount() && row.name(i).equals(field) ? row.value(i) : row.find(field);
            if (value != null) {
                fill(expected, key, field);
                if (value.compare(expected) != 0) {
                    return wrong(field + " of " + key + " is not the value that dataintegrity=true writes");
                }
            } else if (!deletes) {
                return wrong(key + " has no " + field);
            }
        }
        return Status.OK;
    }

    /** For a store whose scans return no keys: each value starts with its key. */
    private Bytes keyWithin(Row row) {
        keyInValue.clear();
        if (row.fieldCount() > 0) {
            Bytes value = row.value(0);
            for (int i = 0; i < value.length() && value.array()[i] != ':'; i++) {
                keyInValue.append(value.array()[i]);
            }
        }
        return keyInValue;
    }

    private Status wrong(String why) {
        fault = why;
        return Status.UNEXPECTED_STATE;
    }

    private static void appendDecimal(Bytes text, int number) {
        if (number < 0) {
            text.append((byte) '-');
        }
        long rest = Math.abs((long) number);
        int start = text.length();
        int end = start + 1;
        for (long power = 10; power <= rest; power *= 10) {
            end++;
        }
        for (byte[] digits = text.resize(end); end > start; rest /= 10) {
            digits[--end] = (byte) ('0' + rest % 10);
        }
    }
}
