package io.reachbench.p4.compiler.types;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;

import io.reachbench.p4.compiler.syntax.P4Parser.NameContext;
import io.reachbench.p4.compiler.syntax.P4Parser.ReferenceContext;
import java.util.HashMap;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Nested names. A scope sees only what its parent had declared when it was opened, which rules out recursion. */
public final class Scope {
    private final Map<String, Entry> entries = new HashMap<>();
    private final @Nullable Scope parent;
    private final int visibleInParent;

    private record Entry(Symbol symbol, int order) {}

    public Scope(@Nullable Scope parent) {
        this.parent = parent;
        visibleInParent = parent == null ? 0 : parent.entries.size();
    }

    public Scope child() {
        return new Scope(this);
    }

    public void declare(NameContext name, Symbol symbol) {
        if (entries.putIfAbsent(name.getText(), new Entry(symbol, entries.size())) != null) {
            throw invalid(name, name.getText() + " is already declared");
        }
    }

    /** Looks a name up; if {@code global}, as for {@code .name}, in the outermost scope only. */
    public @Nullable Symbol find(String name, boolean global) {
        int visible = entries.size();
        for (Scope scope = this; scope != null; scope = scope.parent) {
            Entry entry = global && scope.parent != null ? null : scope.entries.get(name);
            if (entry != null && entry.order() < visible) {
                return entry.symbol();
            }
            visible = scope.visibleInParent;
        }
        return null;
    }

    public Symbol resolve(ParserRuleContext at, String name, boolean global) {
        Symbol symbol = find(name, global);
        if (symbol == null) {
            throw invalid(at, name + " is not declared");
        }
        return symbol;
    }

    public Symbol resolve(ReferenceContext reference) {
        return resolve(reference, reference.name().getText(), reference.global != null);
    }
}
