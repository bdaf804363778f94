package io.reachbench.p4.compiler.ir;

import java.util.Comparator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/**
 * One way that a packet can go in the source: an arm of an {@code if}, {@code ?:}, {@code switch} or {@code select}, or
 * an action of a table. All the copies that inlining makes are one branch.
 */
public record Branch(String file, int line, int column, String what) implements Comparable<Branch> {
    private static final Comparator<Branch> ORDER = Comparator.comparing(Branch::file)
            .thenComparingInt(Branch::line)
            .thenComparingInt(Branch::column)
            .thenComparing(Branch::what);

    public static Branch at(ParserRuleContext node, String what) {
        Token start = node.getStart();
        return new Branch(
                start.getInputStream().getSourceName(), start.getLine(), start.getCharPositionInLine() + 1, what);
    }

    @Override
    public int compareTo(Branch other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column + ": " + what;
    }
}
