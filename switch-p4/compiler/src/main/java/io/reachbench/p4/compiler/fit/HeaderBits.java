package io.reachbench.p4.compiler.fit;

import io.reachbench.p4.compiler.ir.Ir;
import io.reachbench.p4.compiler.ir.IrTree;
import io.reachbench.p4.compiler.ir.Layout;
import io.reachbench.p4.compiler.ir.ParserState;
import io.reachbench.p4.compiler.ir.Stage;
import io.reachbench.p4.compiler.lowering.LoweredProgram;
import io.reachbench.p4.compiler.optimizer.WordUse;
import io.reachbench.p4.compiler.syntax.Limits;
import io.reachbench.p4.runtime.Arithmetic;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The header fields that must be in containers at once: those that one control uses, of the headers on one path through
 * the parser. Headers on different paths can share containers, and so can metadata that is not live at the same time.
 */
final class HeaderBits {
    private final LoweredProgram program;
    private final Map<Integer, Integer> usedBits = new HashMap<>();
    private final Map<String, Set<Integer>> heaviestFrom = new HashMap<>();

    private HeaderBits(LoweredProgram program, Stage control) {
        this.program = program;
        BitSet used = new WordUse().add(withoutClearing(program.stage(control)), transfer -> true).used;
        for (Layout.Header header : program.layout().headers()) {
            usedBits.put(
                    header.address(),
                    header.fields().stream()
                            .mapToInt(field -> usedBits(field, used))
                            .sum());
        }
    }

    static Bound bound(LoweredProgram program, Target target) {
        return Stream.of(Stage.INGRESS, Stage.EGRESS)
                .map(control -> new HeaderBits(program, control).bound(target))
                .max(Comparator.comparingLong(Bound::atLeast))
                .orElseThrow();
    }

    /** {@code setValid} clears a whole header here, which is no use of its fields. */
    private static List<Ir.Stmt> withoutClearing(List<Ir.Stmt> body) {
        return body.stream()
                .filter(statement ->
                        !(statement instanceof Ir.Run run && run.call().method().equals("clear")))
                .filter(statement ->
                        !(statement instanceof Ir.Store store && store.value().equals(Ir.ZERO)))
                .map(statement -> IrTree.mapBodies(statement, HeaderBits::withoutClearing))
                .toList();
    }

    private static int usedBits(Layout.Field field, BitSet used) {
        return IntStream.range(0, Arithmetic.words(field.width()))
                .filter(word -> used.get(field.address() + word))
                .map(word -> Math.min(64, field.width() - 64 * word))
                .sum();
    }

    private Bound bound(Target target) {
        Set<Integer> heaviest = program.parserStates().keySet().stream()
                .map(state -> heaviestFrom(state, 0))
                .max(Comparator.comparingInt(this::bits))
                .orElse(Set.of());
        List<String> causes = program.layout().headers().stream()
                .filter(header -> heaviest.contains(header.address()) && bits(Set.of(header.address())) > 0)
                .sorted(Comparator.comparingInt(header -> -bits(Set.of(header.address()))))
                .map(header -> program.places().get("header " + header.type()) + ": header " + header.type() + ": "
                        + bits(Set.of(header.address())))
                .toList();
        return new Bound("header bits", bits(heaviest), target.headerBits, causes);
    }

    /** The addresses of the headers on a path from this state. A path ends where it would go round, or at the limit. */
    private Set<Integer> heaviestFrom(String key, int depth) {
        ParserState state = program.parserStates().get(key);
        if (state == null || depth > Limits.NESTING || heaviestFrom.putIfAbsent(key, Set.of()) != null) {
            return heaviestFrom.getOrDefault(key, Set.of());
        }
        Set<Integer> headers = new HashSet<>(state.next().stream()
                .map(next -> heaviestFrom(next, depth + 1))
                .max(Comparator.comparingInt(this::bits))
                .orElse(Set.of()));
        for (Ir.Stmt statement : state.body()) {
            if (statement instanceof Ir.Transfer extract) {
                headers.add(IrTree.fixed(extract.address()));
            }
        }
        heaviestFrom.put(key, headers);
        return headers;
    }

    private int bits(Set<Integer> headers) {
        return headers.stream()
                .mapToInt(header -> usedBits.getOrDefault(header, 0))
                .sum();
    }
}
