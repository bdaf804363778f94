package io.reachbench.softswitch;

import io.reachbench.metrics.Metrics;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.ProgramDescriptor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A program's counters, and the registers that the user named, as the switch's own. Any thread may read them. */
public final class ProgramCounters {
    /** Of a larger counter only the sum is given, and of a larger register only the cells that are named. */
    public static final int MAX_CELLS = 64;

    private static final Pattern REGISTER = Pattern.compile("([\\w.]+)(?:\\[(\\d{1,9})])?");

    private record Cell(ProgramDescriptor.Cells register, int index) {}

    private final List<Cell> cells;
    private Pipeline pipeline;

    /** What the counters had reached when the switch was last cleared. */
    private Map<String, Long> earlier = Map.of();

    /**
     * @param registers each a name, as for a table, and perhaps an index in brackets
     * @throws IllegalArgumentException if one of them cannot be given
     */
    public ProgramCounters(Pipeline pipeline, List<String> registers) {
        this.pipeline = pipeline;
        cells = registers.stream().flatMap(name -> cellsOf(pipeline, name)).toList();
    }

    synchronized void continueWith(Pipeline fresh) {
        earlier = counts();
        pipeline = fresh;
    }

    synchronized Map<String, Long> read() {
        Map<String, Long> values = counts();
        cells.forEach(cell -> values.put(
                Metrics.P4_REGISTER + cell.register().name() + "[" + cell.index() + "]",
                pipeline.value(cell.register(), cell.index())));
        return values;
    }

    private Map<String, Long> counts() {
        Map<String, Long> values = new LinkedHashMap<>(earlier);
        for (ProgramDescriptor.Cells counter : pipeline.arrays(ProgramDescriptor.Cells.Kind.COUNTER)) {
            add(values, counter.name(), pipeline.count(counter, 0, counter.size()));
            int singly = counter.size() > 1 && counter.size() <= MAX_CELLS ? counter.size() : 0;
            for (int index = 0; index < singly; index++) {
                add(values, counter.name() + "[" + index + "]", pipeline.count(counter, index, index + 1));
            }
        }
        return values;
    }

    private static void add(Map<String, Long> values, String name, Pipeline.Count count) {
        values.merge(Metrics.P4_COUNTER + name + ".packets", count.packets(), Long::sum);
        values.merge(Metrics.P4_COUNTER + name + ".bytes", count.bytes(), Long::sum);
    }

    private static Stream<Cell> cellsOf(Pipeline pipeline, String text) {
        Matcher parts = REGISTER.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a register's name, or one with an index as in name[3]");
        }
        ProgramDescriptor.Cells register = pipeline.array(parts.group(1), ProgramDescriptor.Cells.Kind.REGISTER);
        if (register.width() > Long.SIZE) {
            throw new IllegalArgumentException(
                    register.name() + " has " + register.width() + " bits, and the limit is 64");
        } else if (parts.group(2) == null && register.size() <= MAX_CELLS) {
            return IntStream.range(0, register.size()).mapToObj(index -> new Cell(register, index));
        } else if (parts.group(2) == null || Integer.parseInt(parts.group(2)) >= register.size()) {
            throw new IllegalArgumentException(
                    register.name() + " has " + register.size() + " cells: name one, as in " + parts.group(1) + "[0]");
        }
        return Stream.of(new Cell(register, Integer.parseInt(parts.group(2))));
    }
}
