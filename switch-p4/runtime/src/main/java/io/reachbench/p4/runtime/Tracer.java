package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Writes the lines of a trace. Only code that was generated for tracing calls it. */
final class Tracer {
    private final ProgramDescriptor descriptor;
    private final Consumer<String> lines;
    private BigInteger overwritten = BigInteger.ZERO;

    Tracer(ProgramDescriptor descriptor, Consumer<String> lines) {
        this.descriptor = descriptor;
        this.lines = lines;
    }

    void label(int label) {
        lines.accept(descriptor.labels().get(label));
    }

    void lookup(int number, boolean hit, long[] memory) {
        TableSpec table = descriptor.tables().get(number);
        TableSpec.Action action = table.actions().get((int) memory[table.resultAddress()]);
        List<TableSpec.Parameter> key = table.keys().stream()
                .map(field -> new TableSpec.Parameter(field.name(), field.width()))
                .toList();
        lines.accept("table " + table.name() + "(" + values(key, memory, table.keyAddress()) + ") "
                + (hit ? "hit" : "miss") + ": " + action.name() + "("
                + values(action.parameters(), memory, table.resultAddress() + 1) + ")");
    }

    void beforeWrite(BigInteger value) {
        overwritten = value;
    }

    void afterWrite(int array, int index, BigInteger value) {
        if (!value.equals(overwritten)) {
            lines.accept("register " + descriptor.arrays().get(array).name() + "[" + index + "]: " + hex(overwritten)
                    + " -> " + hex(value));
        }
    }

    private static String values(List<TableSpec.Parameter> fields, long[] memory, int start) {
        List<String> values = new ArrayList<>();
        int address = start;
        for (TableSpec.Parameter field : fields) {
            values.add(field.name() + ":" + hex(Arithmetic.load(memory, address, field.width())));
            address += Arithmetic.words(field.width());
        }
        return String.join(", ", values);
    }

    private static String hex(BigInteger value) {
        return "0x" + value.toString(16);
    }
}
