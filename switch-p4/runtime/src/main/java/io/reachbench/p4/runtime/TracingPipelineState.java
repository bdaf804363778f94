package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The state of a pipeline whose code was generated for tracing, and calls these methods to write the trace. */
public final class TracingPipelineState extends PipelineState {
    private final ProgramDescriptor descriptor;
    private final Consumer<String> lines;
    private BigInteger overwritten = BigInteger.ZERO;

    TracingPipelineState(ProgramDescriptor descriptor, RandomGenerator random, Consumer<String> lines) {
        super(descriptor, random, true);
        this.descriptor = descriptor;
        this.lines = lines;
    }

    public void traceLabel(int label) {
        lines.accept(descriptor.labels().get(label));
    }

    public void traceLookup(int number, boolean hit) {
        TableSpec table = descriptor.tables().get(number);
        TableSpec.Action action = table.actions().get((int) memory[table.resultAddress()]);
        List<TableSpec.Parameter> key = table.keys().stream()
                .map(field -> new TableSpec.Parameter(field.name(), field.width()))
                .toList();
        lines.accept("table " + table.name() + "(" + values(key, table.keyAddress()) + ") "
                + (hit ? "hit" : "miss") + ": " + action.name() + "("
                + values(action.parameters(), table.resultAddress() + 1) + ")");
    }

    public void traceBeforeWrite(int array, int index) {
        overwritten = cell(array, index);
    }

    public void traceAfterWrite(int array, int index) {
        BigInteger value = cell(array, index);
        if (!value.equals(overwritten)) {
            lines.accept("register " + descriptor.arrays().get(array).name() + "[" + index + "]: " + hex(overwritten)
                    + " -> " + hex(value));
        }
    }

    private BigInteger cell(int array, int index) {
        ProgramDescriptor.Cells cells = descriptor.arrays().get(array);
        return cells.width() <= Long.SIZE
                ? new BigInteger(Long.toUnsignedString(peek(array, index)))
                : Arithmetic.load(arrays[array], index * Arithmetic.words(cells.width()), cells.width());
    }

    private String values(List<TableSpec.Parameter> fields, int start) {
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
