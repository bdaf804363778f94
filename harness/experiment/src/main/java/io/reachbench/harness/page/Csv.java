package io.reachbench.harness.page;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Writes rows of numbers, text and JSON values so that a spreadsheet runs none of the text as a formula. */
final class Csv {
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.NON_NUMERIC).get();
    private static final Pattern FORMULA =
            Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}\\p{C}]*+[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20]");
    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

    private final Writer out;

    Csv(Writer out) {
        this.out = out;
    }

    void row(List<?> cells) throws IOException {
        FORMAT.printRecord(out, cells.stream().map(Csv::cell).toArray());
    }

    private static @Nullable Object cell(Object value) {
        if (!(value instanceof JsonNode json)) {
            return value instanceof String text ? inert(text) : value;
        }
        if (json.isFloatingPointNumber() && Double.isFinite(json.doubleValue())) {
            BigDecimal plain = json.decimalValue().stripTrailingZeros();
            return plain.setScale(Math.max(0, plain.scale()));
        }
        if (json.isIntegralNumber()) {
            return json.numberValue();
        }
        if (json.isArray()) {
            List<String> parts = new ArrayList<>();
            json.forEach(part -> parts.add(part.asText()));
            return parts.isEmpty() ? null : inert(String.join(" | ", parts));
        }
        return json.isNull() || json.isMissingNode() ? null : inert(json.asText());
    }

    /** Quotes do not stop a spreadsheet from evaluating a cell, but a leading apostrophe does. */
    private static String inert(String text) {
        return FORMULA.matcher(text).lookingAt()
                        && !NEGATIVE_NUMBER.matcher(text).matches()
                ? "'" + text
                : text;
    }
}
