package io.reachbench.client.workload;

import io.reachbench.api.Bytes;
import io.reachbench.api.Operation;
import io.reachbench.api.Row;
import io.reachbench.api.Status;
import java.util.List;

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

    Status checkScan(Operation scan) {
        if (scan.resultCount() > scan.scanLength()) {
            return wrong("a scan from " + scan.key() + " returned more records than it asked for");
        }
        boolean foundStart = false;
        for (int i = 0; i < scan.resultCount(); i++) {
            Row row = scan.result(i);
            Bytes key = row.key();
            if (key.length() == 0) {
                foundStart = true;
                key = keyWithin(row);
            } else {
                int order = key.compare(i == 0 ? scan.key() : scan.result(i - 1).key());
                if (order < 0 || (order == 0 && i > 0)) {
                    return wrong("a scan from " + scan.key() + " returned " + key + " out of order");
                }
                foundStart |= order == 0;
            }
            Status status = checkRow(scan, key, row);
            if (status != Status.OK) {
                return status;
            }
        }
        return foundStart || deletes ? Status.OK : Status.NOT_FOUND;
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
