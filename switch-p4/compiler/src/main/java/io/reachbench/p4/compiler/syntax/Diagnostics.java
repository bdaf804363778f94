package io.reachbench.p4.compiler.syntax;

import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Makes the errors for invalid, unsupported and oversized programs, each with its place in the source. */
public final class Diagnostics {
    private static final int EXCERPT_CHARS = 200;

    private Diagnostics() {}

    public static P4Exception invalid(ParserRuleContext at, String message) {
        return invalid(at.getStart(), message);
    }

    public static P4Exception invalid(Token at, String message) {
        return new P4Exception(locate(at, message), false);
    }

    public static P4Exception unsupported(ParserRuleContext at, String construct) {
        return unsupported(at.getStart(), construct);
    }

    public static P4Exception unsupported(Token at, String construct) {
        return new P4Exception(locate(at, "unsupported: " + construct), true);
    }

    public static P4Exception tooLarge(ParserRuleContext at, String what, long limit) {
        return tooLarge(at.getStart(), what, limit);
    }

    public static P4Exception tooLarge(Token at, String what, long limit) {
        return unsupported(at, "more than " + limit + " " + what);
    }

    /** {@code file:line:column}. */
    public static String place(Token at) {
        return at.getInputStream().getSourceName() + ":" + at.getLine() + ":" + (at.getCharPositionInLine() + 1);
    }

    private static String locate(Token at, String message) {
        CharStream source = at.getInputStream();
        int column = at.getCharPositionInLine();
        String located = place(at) + ": " + message;
        String line = source.toString().split("\n", -1)[at.getLine() - 1].stripTrailing();
        if (line.length() > EXCERPT_CHARS || line.isEmpty()) {
            return located;
        }
        // Control characters would misplace the caret, or be obeyed by the terminal.
        return located + "\n" + line.replaceAll("\\p{Cc}", " ") + "\n" + " ".repeat(column) + "^";
    }
}
