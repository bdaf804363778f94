package io.reachbench.client.trace.format;

import static io.reachbench.client.trace.format.NamedColumns.find;

import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRow;
import java.util.List;
import java.util.Optional;

/** The key-value traces of facebook/CacheLib, whose columns differ in order and number between releases. */
public final class MetaFormat implements TraceFormat.Text {
    @Override
    public String name() {
        return "meta";
    }

    @Override
    public Optional<Parser<TraceRow>> withHeader(List<String> columns) {
        if (!columns.containsAll(List.of("key", "op", "size"))) {
            return Optional.empty();
        }
        return Optional.of(new NamedColumns(
                columns.size(),
                find(columns, "key"),
                find(columns, "op"),
                find(columns, "size"),
                find(columns, "optime"),
                find(columns, "keysize"),
                find(columns, "opcount")));
    }

    @Override
    public boolean isTypical(List<String> columns) {
        return columns.contains("opcount") || columns.contains("optime");
    }
}
