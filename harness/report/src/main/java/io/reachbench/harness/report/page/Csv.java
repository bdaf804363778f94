package io.reachbench.harness.report.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.reachbench.harness.results.ResultsJson;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** The columns of one CSV file. It writes them so that a spreadsheet runs none of the text as a formula. */
final class Csv<R> {
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.NON_NUMERIC).get();
    private static final Pattern FORMULA =
            Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}\\p{C}]*+[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20]");
    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

    private final List<String> headings = new ArrayList<>();
    private final List<Function<R, @Nullable Object>> cells = new ArrayList<>();

    /** A cell is anything that {@code results.json} can hold, or null. */
    Csv<R> column(String heading, Function<R, @Nullable Object> cell) {
        headings.add(heading);
        cells.add(cell);
        return this;
    }

    /** A column for each name, under a heading that has the prefix before it. */
    Csv<R> columns(String prefix, Collection<String> names, BiFunction<R, String, @Nullable Object> cell) {
        names.forEach(name -> column(prefix + name, row -> cell.apply(row, name)));
        return this;
    }

    /** Makes the rows of one item at a time, since all of them may not fit in the heap. */
    <T> void write(Writer out, List<T> items, Function<T, Stream<R>> rows) throws IOException {
        FORMAT.printRecord(out, headings.stream().map(Csv::inert).toArray());
        for (T item : items) {
            for (R row : rows.apply(item).toList()) {
                FORMAT.printRecord(
                        out, cells.stream().map(cell -> cell(cell.apply(row))).toArray());
            }
        }
    }

    private static @Nullable Object cell(@Nullable Object value) {
        if (value == null || value instanceof Long || value instanceof Integer) {
            return value;
        } else if (value instanceof String text) {
            return inert(text);
        } else if (value instanceof Double number) {
            return plain(number);
        }
        JsonNode json = value instanceof JsonNode node ? node : ResultsJson.tree(value);
        if (json.isFloatingPointNumber()) {
            return plain(json.doubleValue());
        } else if (json.isIntegralNumber()) {
            return json.numberValue();
        } else if (json.isArray()) {
            return json.isEmpty()
                    ? null
                    : inert(json.valueStream().map(JsonNode::asText).collect(Collectors.joining(" | ")));
        }
        return json.isNull() || json.isMissingNode() ? null : inert(json.asText());
    }

    /** Without trailing zeros. The result of dividing by zero is an empty cell. */
    private static @Nullable BigDecimal plain(double number) {
        return Double.isFinite(number)
                ? new BigDecimal(BigDecimal.valueOf(number).stripTrailingZeros().toPlainString())
                : null;
    }

    /** Quotes do not stop a spreadsheet from evaluating a cell, but a leading apostrophe does. */
    private static String inert(String text) {
        return FORMULA.matcher(text).lookingAt()
                        && !NEGATIVE_NUMBER.matcher(text).matches()
                ? "'" + text
                : text;
    }
}
