package io.reachbench.p4.compiler.fit;

import io.reachbench.p4.compiler.lowering.LoweredProgram;
import io.reachbench.p4.runtime.ProgramDescriptor.Cells;
import io.reachbench.p4.runtime.TableSpec;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;

/**
 * Lower bounds on a program's needs, for its tables and registers as they are declared. One that exceeds a limit rules
 * the program out. Passing them all shows nothing: a real compiler has many more constraints.
 */
public final class Fit {
    private final LoweredProgram program;
    private final Target target;
    private final Dependencies dependencies;

    private Fit(LoweredProgram program, Target target) {
        this.program = program;
        this.target = target;
        dependencies = new Dependencies(program);
    }

    public static List<Bound> bounds(LoweredProgram program, Target target) {
        return new Fit(program, target).bounds();
    }

    private List<Bound> bounds() {
        Bound alus = sum("stateful ALUs", Target.ALUS_PER_STAGE, this::alus, table -> 0);
        Bound sram = sum("SRAM blocks", Target.SRAM_BLOCKS_PER_STAGE, this::sramBlocks, Fit::sramBlocks);
        Bound tcam = sum("TCAM blocks", Target.TCAM_BLOCKS_PER_STAGE, register -> 0, Fit::tcamBlocks);
        // Small tables can be folded into the conditions of others.
        Bound tables =
                sum("tables", Target.TABLES_PER_STAGE, register -> 0, table -> table.constantEntries() == null ? 1 : 0);
        Bound stages = chain();
        for (Bound spread : List.of(alus, sram, tcam, tables)) {
            long needed = ceiling(spread.atLeast(), spread.available() / target.stages);
            if (needed > stages.atLeast()) {
                stages = new Bound(
                        "stages", needed, target.stages, List.of("they follow from the " + spread.resource()));
            }
        }
        return List.of(stages, alus, sram, tcam, tables, HeaderBits.bound(program, target));
    }

    private Bound chain() {
        Deque<String> steps = new ArrayDeque<>();
        for (Dependencies.Step step = dependencies.longest; step != null; step = step.after()) {
            steps.push(cause(step.object(), "stage " + step.stage()));
        }
        return new Bound(
                "stages",
                dependencies.longest == null ? 0 : dependencies.longest.stage(),
                target.stages,
                List.copyOf(steps));
    }

    private Bound sum(String resource, int perStage, IntToLongFunction ofRegister, ToLongFunction<TableSpec> ofTable) {
        Map<String, Long> needs = new LinkedHashMap<>();
        dependencies.registers.stream()
                .forEach(number -> needs.put("register " + register(number).name(), ofRegister.applyAsLong(number)));
        dependencies.tables.stream()
                .mapToObj(program.descriptor().tables()::get)
                .forEach(table -> needs.put("table " + table.name(), ofTable.applyAsLong(table)));
        List<String> causes = needs.entrySet().stream()
                .filter(need -> need.getValue() > 0)
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .map(need -> cause(need.getKey(), need.getValue().toString()))
                .toList();
        return new Bound(
                resource,
                needs.values().stream().mapToLong(Long::longValue).sum(),
                (long) perStage * target.stages,
                causes);
    }

    private String cause(String object, String need) {
        return program.places().get(object) + ": " + object + ": " + need;
    }

    private Cells register(int number) {
        return program.descriptor().arrays().get(number);
    }

    private long alus(int number) {
        int width = register(number).width();
        int putOut = dependencies.wordsPutOut.getOrDefault(number, new BitSet()).stream()
                .map(word -> Math.min(64, width - 64 * word))
                .sum();
        return Math.max(ceiling(width, target.cellBits), ceiling(putOut, target.outputBits));
    }

    private long sramBlocks(int number) {
        return Math.max(
                alus(number),
                ceiling((long) register(number).size() * register(number).width(), Target.SRAM_BLOCK_BITS));
    }

    /** Whole blocks only, since a small table may need none. An entry's position can stand for part of an exact key. */
    private static long sramBlocks(TableSpec table) {
        long entries = entries(table);
        int position = Long.SIZE - Long.numberOfLeadingZeros(entries);
        int key = isExact(table) ? Math.max(0, table.keyBits() - position) : 0;
        // Entries of a profile or a selector share their action data.
        int data = table.externs().indirect()
                ? 0
                : table.actions().stream()
                        .mapToInt(TableSpec.Action::argumentBits)
                        .max()
                        .orElse(0);
        return entries * (key + data) / Target.SRAM_BLOCK_BITS;
    }

    private static long tcamBlocks(TableSpec table) {
        return isExact(table) || table.constantEntries() != null
                ? 0
                : ceiling(entries(table), Target.TCAM_BLOCK_ENTRIES) * ceiling(table.keyBits(), Target.TCAM_KEY_BITS);
    }

    private static long entries(TableSpec table) {
        long declared =
                table.constantEntries() != null ? table.constantEntries().size() : table.sized() ? table.size() : 1;
        return isExact(table) ? Math.min(declared, 1L << Math.min(table.keyBits(), Integer.SIZE)) : declared;
    }

    private static boolean isExact(TableSpec table) {
        return table.keys().stream().allMatch(key -> key.kind() == TableSpec.Kind.EXACT);
    }

    private static long ceiling(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }
}
