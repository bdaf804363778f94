package io.reachbench.client.trace.format;

import static io.reachbench.client.trace.format.NamedColumns.find;

import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRow;
import java.util.List;
import java.util.Optional;

/** Any table whose header names a column of keys. The usual names of each column are known. */
public final class CsvFormat implements TraceFormat.Text {
    @Override
    public String name() {
        return "csv";
    }

    @Override
    public Optional<Parser<TraceRow>> withHeader(List<String> columns) {
        int key = find(columns, "key", "cachekey", "anonymizedkey", "objectid", "objid", "object", "lbn", "id");
        return key < 0
                ? Optional.empty()
                : Optional.of(new NamedColumns(
                        columns.size(),
                        key,
                        find(
                                columns,
                                "op",
                                "operation",
                                "opcode",
                                "optype",
                                "command",
                                "cmd",
                                "method",
                                "verb",
                                "action",
                                "requesttype",
                                "rw",
                                "type"),
                        find(
                                columns,
                                "valuesize",
                                "valuebytes",
                                "valsize",
                                "valuelength",
                                "objectsize",
                                "objsize",
                                "size",
                                "sizebytes",
                                "bytes",
                                "length"),
                        find(columns, "seconds", "time", "timestamp", "ts", "optime", "clocktime"),
                        find(columns, "keysize", "keybytes", "keylength"),
                        find(columns, "opcount")));
    }
}
