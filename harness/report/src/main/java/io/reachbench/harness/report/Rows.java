package io.reachbench.harness.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SequenceWriter;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** YCSB's rows of section, name and value. Every value is a finite number. */
public final class Rows {
    /** Its components have the names of YCSB's JSON. */
    private record Row(String metric, String measurement, BigDecimal value) {}

    private final List<Row> rows = new ArrayList<>();

    public void add(String section, String name, long value) {
        rows.add(new Row(section, name, BigDecimal.valueOf(value)));
    }

    public void add(String section, String name, double value) {
        BigDecimal digits = BigDecimal.valueOf(value);
        rows.add(new Row(section, name, digits.setScale(Math.max(1, digits.scale()))));
    }

    public Set<String> sections() {
        return rows.stream().map(Row::metric).collect(Collectors.toSet());
    }

    /** Writes numbers without an exponent, which shell scripts cannot read. */
    public void writeText(Writer out) throws IOException {
        for (Row row : rows) {
            out.write("[" + row.metric() + "], " + row.measurement() + ", "
                    + row.value().toPlainString() + "\n");
        }
    }

    /** Writes an object for each row, within an array or one after the other. */
    public void writeJson(boolean array, Writer out) throws IOException {
        ObjectWriter writer = new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .with(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
                .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
        try (SequenceWriter json = array ? writer.writeValuesAsArray(out) : writer.writeValues(out)) {
            json.writeAll(rows);
        }
        out.write("\n");
    }
}
