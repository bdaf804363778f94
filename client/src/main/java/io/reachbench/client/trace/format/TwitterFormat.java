package io.reachbench.client.trace.format;

import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRequest;
import io.reachbench.api.TraceRow;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The format of twitter/cache-trace. A key may hold commas, so the columns after it are counted from the row's end. */
public final class TwitterFormat implements TraceFormat.Text {
    private static final String COLUMNS = "seconds, key, key bytes, value bytes, client id, operation, TTL";
    private static final String ARE = " (the columns are " + COLUMNS + ")";
    private static final Pattern HEADER = Pattern.compile(
            "\\w*(time|sec|ts)\\w*,\\w*key\\w*,\\w*key\\w*,\\w*val\\w*,\\w*,\\w*(op|command|cmd)\\w*,\\w*");

    @Override
    public String name() {
        return "twitter";
    }

    @Override
    public Optional<Parser<TraceRow>> withHeader(List<String> columns) {
        return withoutHeader()
                .filter(parser -> HEADER.matcher(String.join(",", columns)).matches());
    }

    @Override
    public Optional<Parser<TraceRow>> withoutHeader() {
        return Optional.of(TwitterFormat::parse);
    }

    private static void parse(TraceRow row, TraceRequest request) {
        int last = row.cells() - 1;
        if (last < 6) {
            throw row.refusal("seven columns (" + COLUMNS + ")");
        }
        request.seconds = row.wholeNumber(0, "seconds" + ARE);
        request.kind = row.operation(last - 1, "last column but one");
        request.valueBytes = row.wholeNumber(last - 3, "value bytes" + ARE);
        // The key is sent as it is written, whatever its size was before it was made anonymous.
        row.wholeNumber(last - 4, "key bytes" + ARE);
        row.wholeNumber(last, "TTL" + ARE);
        row.key(1, last - 5, request.key);
    }
}
