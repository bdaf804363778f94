package io.reachbench.client.trace.format;

import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRequest;
import io.reachbench.api.TraceRow;
import java.util.List;

/** Parses rows by the numbers of their columns, of which all but the key's may be -1 for none. */
record NamedColumns(int width, int key, int operation, int size, int time, int keySize, int count)
        implements TraceFormat.Parser<TraceRow> {
    /** The first time that cannot be seconds since 1970. Its unit would be a guess. */
    private static final long TOO_LATE = 100_000_000_000L;

    /** The column with the first of these names that the header has, or -1. */
    static int find(List<String> header, String... names) {
        for (String name : names) {
            if (header.indexOf(name) != header.lastIndexOf(name)) {
                throw new IllegalArgumentException("two columns are named " + name);
            } else if (header.contains(name)) {
                return header.indexOf(name);
            }
        }
        return -1;
    }

    @Override
    public void parse(TraceRow row, TraceRequest request) {
        if (row.cells() != width) {
            throw row.refusal(width + " columns, as in the header");
        }
        row.key(key, key, request.key);
        if (operation >= 0) {
            request.kind = row.operation(operation, "operation");
        }
        if (size >= 0) {
            request.valueBytes = row.wholeNumber(size, "size");
        }
        if (time >= 0 && row.isNumber(time) && row.truncated(time) < TOO_LATE) {
            request.seconds = row.truncated(time);
        }
        if (keySize >= 0) {
            request.keyBytes = row.wholeNumber(keySize, "key size");
        }
        if (count >= 0) {
            request.count = row.wholeNumber(count, "count of requests");
        }
    }
}
