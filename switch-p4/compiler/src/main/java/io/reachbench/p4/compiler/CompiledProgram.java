package io.reachbench.p4.compiler;

import io.reachbench.p4.compiler.analysis.RegisterOrderCheck;
import io.reachbench.p4.compiler.codegen.BytecodeGenerator;
import io.reachbench.p4.compiler.codegen.BytecodeGenerator.Variant;
import io.reachbench.p4.compiler.fit.Bound;
import io.reachbench.p4.compiler.fit.Fit;
import io.reachbench.p4.compiler.fit.Target;
import io.reachbench.p4.compiler.lowering.LoweredProgram;
import io.reachbench.p4.compiler.syntax.P4Parser.ProgramContext;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.runtime.Pipeline;
import io.reachbench.p4.runtime.Program;
import io.reachbench.p4.runtime.ProgramDescriptor;
import io.reachbench.p4.runtime.Stages;
import io.reachbench.p4.runtime.TableSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A program, and what the compiler can tell about it. Nothing beyond the program is worked out until it is asked for. */
public final class CompiledProgram implements Program {
    private final ProgramContext source;
    private final LoweredProgram lowered;
    private final Program program;
    private Stages.@Nullable Code watchable;

    /**
     * The size that the program declares for a table, register, counter or meter, with nothing added for indexes or padding.
     *
     * @param bits of a cell, or of a table's key and its widest action data
     */
    public record Memory(String kind, String name, int entries, int bits) {
        public long bytes() {
            return ((long) entries * bits + 7) / 8;
        }
    }

    CompiledProgram(ProgramContext source) {
        this.source = source;
        lowered = LoweredProgram.of(source, true);
        program = lowered.descriptor().program(BytecodeGenerator.load(source, lowered, Variant.PLAIN), this::watchable);
    }

    private synchronized Stages.Code watchable() {
        if (watchable == null) {
            watchable = BytecodeGenerator.load(source, lowered, Variant.WATCHABLE);
        }
        return watchable;
    }

    @Override
    public Pipeline instantiate(RandomGenerator random) {
        return program.instantiate(random);
    }

    /** The same program without optimizations, as a second class that reports parser states, table lookups and register changes. */
    public Program traced(Consumer<String> lines) {
        LoweredProgram plain = LoweredProgram.of(source, false);
        return plain.descriptor().traced(BytecodeGenerator.load(source, plain, Variant.TRACED), lines);
    }

    /** The same program as a second class, which records the branches that it takes. */
    public CoveredProgram covered() {
        return new CoveredProgram(source, lowered);
    }

    /** The widths of a header type's fields, by name and in order. Empty unless the program's headers have one of it. */
    public Map<String, Integer> fieldWidths(String headerType) {
        Map<String, Integer> widths = new LinkedHashMap<>();
        for (Type.Field header : lowered.headers() instanceof Type.Struct all ? all.fields() : List.<Type.Field>of()) {
            if (header.type() instanceof Type.Struct type && type.name().equals(headerType)) {
                type.fields()
                        .forEach(field -> widths.put(field.name(), field.type().width()));
            }
        }
        return widths;
    }

    /** The tables, and then the registers, counters and meters. */
    public List<Memory> memory() {
        List<Memory> memory = new ArrayList<>();
        for (TableSpec table : lowered.descriptor().tables()) {
            int key = table.keys().stream().mapToInt(TableSpec.Key::width).sum();
            int data = table.actions().stream()
                    .mapToInt(TableSpec.Action::argumentBits)
                    .max()
                    .orElse(0);
            memory.add(new Memory("table", table.name(), table.keys().isEmpty() ? 1 : table.size(), key + data));
        }
        for (ProgramDescriptor.Cells cells : lowered.descriptor().arrays()) {
            memory.add(new Memory(cells.kind().toString(), cells.name(), cells.size(), cells.width()));
        }
        return memory;
    }

    /** The least that the program needs of each resource of a chip. */
    public List<Bound> bounds(Target target) {
        return Fit.bounds(lowered, target);
    }

    /** Where registers are accessed in an order that hardware could not follow: {@code file:line:column: warning: ...}. */
    public List<String> warnings() {
        return RegisterOrderCheck.check(lowered);
    }
}
