package io.reachbench.p4.compiler.lowering;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.syntax.P4Parser.KeysetContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ListContext;
import io.reachbench.p4.compiler.syntax.P4Parser.PatternContext;
import io.reachbench.p4.compiler.types.Type;
import io.reachbench.p4.compiler.types.Type.Bits;
import io.reachbench.p4.compiler.types.Type.Enumeration;
import io.reachbench.p4.compiler.types.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Reads the patterns of a select case or a table entry. */
final class Keysets {
    /** What a pattern asks of one value. */
    sealed interface Test {}

    record Anything() implements Test {}

    record Equal(Value value) implements Test {}

    record Masked(Value value, Value mask) implements Test {}

    record Between(Value low, Value high) implements Test {}

    private Keysets() {}

    static List<Test> read(LoweringContext c, KeysetContext node, List<Type> types) {
        List<PatternContext> patterns = node.pattern();
        if (patterns.size() == 1 && isWildcard(patterns.get(0))) {
            return Collections.nCopies(types.size(), new Anything());
        } else if (patterns.size() == 1 && patterns.get(0).expression(0) instanceof ListContext) {
            throw unsupported(node, "a list as a keyset");
        } else if (patterns.size() != types.size()) {
            throw invalid(node, "expected " + types.size() + " values to match, found " + patterns.size());
        }
        List<Test> tests = new ArrayList<>();
        for (PatternContext pattern : patterns) {
            tests.add(isWildcard(pattern) ? new Anything() : read(c, pattern, types.get(tests.size())));
        }
        return tests;
    }

    private static boolean isWildcard(PatternContext pattern) {
        return pattern.expression().isEmpty()
                || pattern.getText().equals("_")
                || pattern.getText().equals("(_)");
    }

    private static Test read(LoweringContext c, PatternContext pattern, Type key) {
        Type type = key instanceof Enumeration enumeration && enumeration.underlying() != null
                ? enumeration.underlying()
                : key;
        Value first = Conversions.unnamed(ExpressionLowering.lower(c, pattern.expression(0), type));
        if (pattern.op == null) {
            return new Equal(first);
        } else if (!(first.type() instanceof Bits)) {
            throw invalid(pattern, pattern.op.getText() + " needs a number, not " + type);
        }
        Value second = Conversions.unnamed(ExpressionLowering.lower(c, pattern.expression(1), type));
        return pattern.op.getText().equals("..") ? new Between(first, second) : new Masked(first, second);
    }
}
