package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.ParserState;
import io.reachbench.p4.compiler.syntax.Diagnostics;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.compiler.syntax.P4Parser.BlockDeclarationContext;
import io.reachbench.p4.compiler.types.Symbol.BlockType;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.runtime.ProgramDescriptor;
import io.reachbench.p4.runtime.TableSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * The objects of the whole program: errors, match kinds, tables, arrays and messages. A control is lowered each time it
 * is applied, so what it instantiates is numbered by instance path and made only once.
 */
final class ProgramObjects {
    final Enumeration errors = new Enumeration("error", null, new LinkedHashMap<>());
    final Set<String> matchKinds = new HashSet<>();
    final List<TableSpec> tables = new ArrayList<>();
    final List<ProgramDescriptor.Cells> arrays = new ArrayList<>();
    final List<ProgramDescriptor.Message> messages = new ArrayList<>();
    final List<TableSpec.Parameter> customCrcs = new ArrayList<>();
    final Map<Integer, List<Integer>> fieldLists = new HashMap<>();
    final Map<String, ParserState> parserStates = new LinkedHashMap<>();
    /** Where each table, array and header is declared, by its kind and name, as in {@code table I.t}. */
    final Map<String, String> places = new HashMap<>();

    final boolean optimized;

    /** Parsers and controls that nothing has applied so far, and whose bodies are therefore unchecked. */
    final Map<BlockDeclarationContext, BlockType> unapplied = new LinkedHashMap<>();

    /** Whether the stage being lowered is the deparser. */
    boolean deparsing;

    // The clock is read only for a program that names a field which needs it.
    boolean usesArrivalTime;
    boolean usesQueues;

    /** The address after the user's metadata, once that has one. */
    int metadataEnd = Integer.MAX_VALUE;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<String, String> calculations = new HashMap<>();
    private final Map<String, Integer> calculationCounts = new HashMap<>();
    private long stateBytes;

    ProgramObjects(boolean optimized) {
        this.optimized = optimized;
    }

    Ir.Expr message(String text, List<Integer> valueWidths) {
        messages.add(new ProgramDescriptor.Message(text, valueWidths));
        return Ir.of(messages.size() - 1L);
    }

    /** Names hashes as p4c does for BMv2: {@code calc}, {@code calc_0}, {@code calc_1} and so on. */
    String calculation(String path, String prefix) {
        return calculations.computeIfAbsent(path, unused -> {
            int earlier = calculationCounts.merge(prefix, 1, Integer::sum) - 1;
            return earlier == 0 ? prefix : prefix + "_" + (earlier - 1);
        });
    }

    int customCrc(String name, int width) {
        TableSpec.Parameter crc = new TableSpec.Parameter(name, width);
        if (!customCrcs.contains(crc)) {
            customCrcs.add(crc);
        }
        return customCrcs.indexOf(crc);
    }

    int table(ParserRuleContext at, String path, Supplier<TableSpec> declare) {
        Integer known = numbers.get(path);
        if (known != null) {
            return known;
        }
        // This may number the table's direct counter and meter too.
        TableSpec table = declare.get();
        requireUniqueName(at, "table", table.name());
        // A hash index is between a quarter and a half full.
        reserve(at, 4L * table.size() * (1 + (long) Long.BYTES * table.rowWords()));
        tables.add(table);
        numbers.put(path, tables.size() - 1);
        return tables.size() - 1;
    }

    int array(ParserRuleContext at, String path, ProgramDescriptor.Cells cells) {
        return numbers.computeIfAbsent(path, unused -> {
            requireUniqueName(at, cells.kind().toString(), cells.name());
            reserve(at, (long) cells.size() * cells.storedBits() / 8);
            arrays.add(cells);
            return arrays.size() - 1;
        });
    }

    /** Lets an unused control be checked without its objects counting against those of the program. */
    void forgetInstances() {
        places.clear();
        stateBytes = 0;
    }

    private void requireUniqueName(ParserRuleContext at, String kind, String name) {
        if (places.put(kind + " " + name, Diagnostics.place(at.getStart())) != null) {
            throw invalid(at, "the control plane would see two objects named " + name);
        }
    }

    private void reserve(ParserRuleContext at, long bytes) {
        stateBytes += bytes;
        if (stateBytes > Limits.STATE_BYTES) {
            throw tooLarge(at, "bytes of registers, counters and full tables", Limits.STATE_BYTES);
        }
    }
}
