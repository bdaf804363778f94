package io.reachbench.harness.report.ycsb;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** YCSB's rows of section, name and value. Every value is a finite number. */
public final class Rows {
    private record Row(String section, String name, BigDecimal value) {}

    private final List<Row> rows = new ArrayList<>();

    public void add(String section, String name, long value) {
        rows.add(new Row(section, name, BigDecimal.valueOf(value)));
    }

    public void add(String section, String name, double value) {
        BigDecimal digits = BigDecimal.valueOf(value);
        rows.add(new Row(section, name, digits.setScale(Math.max(1, digits.scale()))));
    }

    public Set<String> sections() {
        return rows.stream().map(Row::section).collect(Collectors.toSet());
    }

    /** Writes numbers without an exponent, which shell scripts cannot read. */
    public void writeText(Writer out) throws IOException {
        for (Row row : rows) {
            out.write("[" + row.section() + "], " + row.name() + ", "
                    + row.value().toPlainString() + "\n");
        }
    }

    /** Writes an object for each row, within an array or one after the other. */
    public void writeJson(boolean array, Writer out) throws IOException {
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.useDefaultPrettyPrinter().disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            if (array) {
                json.writeStartArray();
            }
            for (Row row : rows) {
                json.writeStartObject();
                json.writeStringField("metric", row.section());
                json.writeStringField("measurement", row.name());
                json.writeFieldName("value");
                json.writeNumber(row.value().toPlainString());
                json.writeEndObject();
            }
            if (array) {
                json.writeEndArray();
            }
        }
        out.write("\n");
    }
}
