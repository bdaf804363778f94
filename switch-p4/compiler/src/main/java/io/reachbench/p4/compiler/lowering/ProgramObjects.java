package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;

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
 * The objects of the whole program: errors, match kinds, tables, registers and counters. A control is lowered each time it
 * is applied, so what it instantiates is numbered by instance path and made only once.
 */
final class ProgramObjects {
    final Enumeration errors = new Enumeration("error", null, new LinkedHashMap<>());
    final Set<String> matchKinds = new HashSet<>();
    final List<TableSpec> tables = new ArrayList<>();
    final List<ProgramDescriptor.Cells> arrays = new ArrayList<>();
    final List<String> labels = new ArrayList<>();
    /** Parsers and controls that nothing has applied so far, and whose bodies are therefore unchecked. */
    final Map<BlockDeclarationContext, BlockType> unapplied = new LinkedHashMap<>();

    /** Whether the stage being lowered is the deparser. */
    boolean deparsing;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final Set<String> publicNames = new HashSet<>();
    private long stateBytes;

    int table(ParserRuleContext at, String path, Supplier<TableSpec> declare) {
        return numbers.computeIfAbsent(path, unused -> {
            TableSpec table = declare.get();
            requireUniqueName(at, table.name());
            // A hash index is between a quarter and a half full.
            reserve(at, 4L * Long.BYTES * table.size() * (1 + table.keyWords() + table.resultWords()));
            tables.add(table);
            return tables.size() - 1;
        });
    }

    int array(ParserRuleContext at, String path, ProgramDescriptor.Cells cells) {
        return numbers.computeIfAbsent(path, unused -> {
            requireUniqueName(at, cells.name());
            reserve(at, (long) cells.size() * cells.storedBits() / 8);
            arrays.add(cells);
            return arrays.size() - 1;
        });
    }

    /** Lets an unused control be checked without its objects counting against those of the program. */
    void forgetInstances() {
        publicNames.clear();
        stateBytes = 0;
    }

    private void requireUniqueName(ParserRuleContext at, String name) {
        if (!publicNames.add(name)) {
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
