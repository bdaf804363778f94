package io.reachbench.p4.compiler.syntax;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;
import static io.reachbench.p4.compiler.syntax.Diagnostics.unsupported;

import io.reachbench.p4.compiler.syntax.P4Parser.ProgramContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.jspecify.annotations.Nullable;

/** Parses preprocessed tokens, stopping at the first error. */
public final class ProgramParser {
    static final Set<String> ANNOTATIONS =
            Set.of("name", "priority", "field_list", "defaultonly", "tableonly", "optional");

    private static final Set<String> BASE_TYPES = Set.of("bit", "int", "varbit", "bool", "tuple", "void", "_");
    private static final int MAX_SUGGESTIONS = 4;

    private ProgramParser() {}

    public static ProgramContext parse(List<Token> preprocessed) {
        List<Token> tokens = dropOtherAnnotations(preprocessed);
        refuseNewerSyntax(tokens);
        markTypeNames(tokens);
        markTypeArguments(tokens);
        P4Parser parser = new BoundedParser(tokens);
        // The grammar needs no more than SLL, which costs a cold JVM far less than full LL.
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        parser.removeErrorListeners();
        parser.addErrorListener(new FirstError());
        ProgramContext program = parser.program();
        checkDepth(program, 0);
        return program;
    }

    /** A chain such as a + b + c deepens the tree without deepening the parser's stack. */
    private static void checkDepth(ParserRuleContext node, int depth) {
        if (depth > Limits.NESTING) {
            throw tooLarge(node, "levels of nesting", Limits.NESTING);
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            if (node.getChild(i) instanceof ParserRuleContext child) {
                checkDepth(child, depth + 1);
            }
        }
    }

    /** The body of an annotation may be any balanced tokens. The list ends with EOF, so looking ahead is safe. */
    private static List<Token> dropOtherAnnotations(List<Token> tokens) {
        List<Token> kept = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (!token.getText().equals("@")
                    || !MacroExpander.isWord(tokens.get(i + 1))
                    || ANNOTATIONS.contains(tokens.get(i + 1).getText())) {
                // A copy, because the parser numbers its tokens and a file may be included twice.
                kept.add(new CommonToken(token));
                continue;
            }
            String opening = tokens.get(++i + 1).getText();
            if (opening.equals("(") || opening.equals("[")) {
                String closing = opening.equals("(") ? ")" : "]";
                int open = 0;
                do {
                    if (++i == tokens.size()) {
                        throw invalid(token, "this annotation lacks a '" + closing + "'");
                    }
                    String text = tokens.get(i).getText();
                    open += text.equals(opening) ? 1 : text.equals(closing) ? -1 : 0;
                } while (open > 0);
            }
        }
        return kept;
    }

    /** Also bounds brackets, which the parser's lookahead would otherwise follow to any depth. */
    private static void refuseNewerSyntax(List<Token> tokens) {
        int open = 0;
        for (int i = 0; i + 1 < tokens.size(); i++) {
            Token token = tokens.get(i);
            String text = token.getText();
            String next = tokens.get(i + 1).getText();
            open = Math.max(0, open + ("([{".contains(text) ? 1 : ")]}".contains(text) ? -1 : 0));
            if (open > Limits.NESTING) {
                throw tooLarge(token, "levels of nesting", Limits.NESTING);
            } else if (token.getType() == P4Lexer.ELLIPSIS) {
                throw unsupported(token, "default initializers (...)");
            } else if (text.equals("{") && next.equals("#")) {
                throw unsupported(token, "the invalid header literal {#}");
            }
        }
    }

    /** As in C, {@code (a) - b} is a cast only if {@code a} names a type. */
    private static void markTypeNames(List<Token> tokens) {
        Set<String> types = new HashSet<>();
        String followsName = "";
        String previous = ";";
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String text = token.getText();
            if (text.equals(followsName)) {
                types.add(previous);
                followsName = "";
            } else if (text.equals("enum")) {
                followsName = "{";
            } else if (text.equals("typedef") || (text.equals("type") && ";}".contains(previous))) {
                followsName = ";";
            } else if (previous.equals("header") || previous.equals("header_union") || previous.equals("struct")) {
                types.add(text);
            }
            if (token.getType() == P4Lexer.ID && types.contains(text)) {
                tokens.set(i, MacroExpander.relocated(token, P4Parser.TYPE_NAME, text));
            }
            previous = text;
        }
    }

    /** Likewise, {@code f<a>(b)} is a call, and not two comparisons, only if {@code a} is a type. */
    private static void markTypeArguments(List<Token> tokens) {
        for (int i = 0; i + 3 < tokens.size(); i++) {
            Token next = tokens.get(i + 1);
            String after = tokens.get(i + 2).getText();
            // The name may be a type parameter. Two comparisons in a row would not type-check.
            boolean named = (next.getType() == P4Parser.TYPE_NAME && ">,".contains(after))
                    || (next.getType() == P4Parser.ID
                            && after.equals(">")
                            && tokens.get(i + 3).getText().equals("("));
            if (tokens.get(i).getText().equals("<") && (named || BASE_TYPES.contains(next.getText()))) {
                tokens.set(i, MacroExpander.relocated(tokens.get(i), P4Parser.OPEN_TYPES, "<"));
            }
        }
    }

    private static final class BoundedParser extends P4Parser {
        BoundedParser(List<Token> tokens) {
            super(new CommonTokenStream(new ListTokenSource(tokens)));
        }

        @Override
        public void enterRule(ParserRuleContext context, int state, int rule) {
            super.enterRule(context, state, rule);
            checkStack(context);
        }

        @Override
        public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
            super.enterRecursionRule(context, state, rule, precedence);
            checkStack(context);
        }

        private static void checkStack(ParserRuleContext context) {
            if (context.depth() > Limits.NESTING) {
                throw tooLarge(context, "levels of nesting", Limits.NESTING);
            }
        }
    }

    private static final class FirstError extends BaseErrorListener {
        @Override
        public void syntaxError(
                Recognizer<?, ?> recognizer,
                Object symbol,
                int line,
                int column,
                String message,
                @Nullable RecognitionException cause) {
            Token token = (Token) symbol;
            Parser parser = (Parser) recognizer;
            String found = token.getType() == Token.EOF ? "end of file" : "'" + token.getText() + "'";
            IntervalSet expected = parser.getExpectedTokens();
            String hint = "";
            if (token.equals(parser.getCurrentToken()) && expected.size() <= MAX_SUGGESTIONS) {
                hint = expected.toList().stream()
                        .filter(type -> type < P4Parser.TYPE_NAME)
                        .map(parser.getVocabulary()::getDisplayName)
                        .collect(Collectors.joining(" or ", "; expected ", ""));
            }
            throw invalid(token, "syntax error: unexpected " + found + hint);
        }
    }
}
