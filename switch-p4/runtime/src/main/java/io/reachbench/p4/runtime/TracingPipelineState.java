package io.reachbench.p4.runtime;

import java.math.BigInteger;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The state of a pipeline whose code was generated for tracing, and calls these methods to write the trace. */
public final class TracingPipelineState extends PipelineState {

    private final Consumer<String> lines;
    private BigInteger overwritten = BigInteger.ZERO;

    TracingPipelineState(ProgramDescriptor descriptor, RandomGenerator random, Consumer<String> lines) {
        super(descriptor, random, true);

        this.lines = lines;
    }

    public void traceLabel(int label) {
        lines.accept(descriptor.messages().get(label).text());
    }

    public void traceLookup(int number, int keyAddress, int row) {
        TableSpec table = descriptor.tables().get(number);
        BigInteger packed = Arithmetic.load(memory, keyAddress, table.keyBits());
        String key = IntStream.range(0, table.keys().size())
                .mapToObj(i -> table.keys().get(i).name() + ":"
                        + hex(Arithmetic.wrap(
                                packed.shiftRight(table.shift(i)),
                                table.keys().get(i).width(),
                                false)))
                .collect(Collectors.joining(", "));
        long[] rows = tables[number].index.rows;
        TableSpec.Action action = table.actions().get((int) rows[row * table.rowWords()]);
        List<Integer> widths =
                action.parameters().stream().map(TableSpec.Parameter::width).toList();
        Iterator<BigInteger> values =
                values(widths, rows, row * table.rowWords() + 1).iterator();
        String arguments = action.parameters().stream()
                .map(parameter -> parameter.name() + ":" + hex(values.next()))
                .collect(Collectors.joining(", "));
        lines.accept("table " + table.name() + "(" + key + ") " + (row != 0 ? "hit" : "miss") + ": " + action.name()
                + "(" + arguments + ")");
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

    private static String hex(BigInteger value) {
        return "0x" + value.toString(16);
    }
}
