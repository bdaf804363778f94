package io.reachbench.p4.compiler.syntax;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;

/** The C preprocessor's directives. It works on tokens, so each keeps its true file, line and column. */
public final class Preprocessor {
    private final SourceOptions options;
    /** The texts of the files that had {@code #pragma once}. */
    private final Set<String> once = new HashSet<>();

    private final MacroExpander macros = new MacroExpander();
    private final List<Token> output = new ArrayList<>();
    private final Map<String, List<Token>> lexed = new HashMap<>();
    private int includes;

    /** An open #if: whether its current branch is on, and whether any later branch still may be. */
    private record Conditional(Token start, boolean active, boolean undecided, boolean sawElse) {}

    private Preprocessor(SourceOptions options) {
        this.options = options;
    }

    /** The program's tokens, ending with EOF. */
    public static List<Token> run(SourceFile main, SourceOptions options) {
        Preprocessor preprocessor = new Preprocessor(options);
        Map<String, String> defines = new LinkedHashMap<>(Map.of("__TARGET_BMV2__", "1"));
        defines.putAll(options.defines());
        defines.forEach((name, value) -> {
            List<Token> line = new SourceFile("<define>", name + " " + value.replace('\n', ' '), null).tokens();
            preprocessor.macros.define(line.get(0), line.subList(0, line.size() - 1));
        });
        Token end = preprocessor.file(main, 0);
        preprocessor.output.add(end);
        return preprocessor.output;
    }

    /** Returns the file's EOF token. */
    private Token file(SourceFile source, int depth) {
        List<Token> tokens = lexed.computeIfAbsent(source.name() + "\n" + source.text(), unused -> source.tokens());
        macros.countTokens(tokens.get(0), tokens.size() + source.text().length() / 16);
        Deque<Conditional> open = new ArrayDeque<>();
        List<Token> text = new ArrayList<>();
        int start = 0;
        for (int end = 0; end < tokens.size(); end++) {
            int type = tokens.get(end).getType();
            if (type == P4Lexer.OPEN_COMMENT || type == P4Lexer.OPEN_STRING) {
                throw invalid(
                        tokens.get(end),
                        "this " + (type == P4Lexer.OPEN_STRING ? "string" : "comment") + " never ends");
            }
            if (type != P4Lexer.NEWLINE && type != Token.EOF) {
                continue;
            }
            List<Token> line = tokens.subList(start, end);
            start = end + 1;
            boolean isDirective = !line.isEmpty() && line.get(0).getType() == P4Lexer.HASH;
            if (isDirective && line.size() > 1) {
                output.addAll(macros.expand(text));
                text.clear();
                Token name = line.get(1);
                List<Token> rest = line.subList(2, line.size());
                if (!conditional(name, rest, open) && isActive(open)) {
                    directive(
                            name,
                            rest,
                            source,
                            depth,
                            name.getStartIndex() > line.get(0).getStopIndex() + 1);
                }
            } else if (!isDirective && isActive(open)) {
                text.addAll(withoutPragma(line));
            }
        }
        if (!open.isEmpty()) {
            throw invalid(open.element().start(), "this conditional has no #endif");
        }
        output.addAll(macros.expand(text));
        return tokens.get(tokens.size() - 1);
    }

    /** {@code @pragma name words} is the annotation {@code @name(words)}, and lasts to the end of its line. */
    private static List<Token> withoutPragma(List<Token> line) {
        for (int i = 0; i + 2 < line.size(); i++) {
            if (line.get(i).getText().equals("@") && line.get(i + 1).getText().equals("pragma")) {
                List<Token> result = new ArrayList<>(line.subList(0, i));
                Token name = line.get(i + 2);
                if (ProgramParser.ANNOTATIONS.contains(name.getText())) {
                    String words = join(line.subList(i + 3, line.size()), " ");
                    String annotation = "@" + name.getText() + (words.isEmpty() ? "" : "(" + words + ")");
                    List<Token> lexed = new SourceFile("<pragma>", annotation, null).tokens();
                    lexed.subList(0, lexed.size() - 1)
                            .forEach(token ->
                                    result.add(MacroExpander.relocated(name, token.getType(), token.getText())));
                }
                return result;
            }
        }
        return line;
    }

    private static boolean isActive(Deque<Conditional> open) {
        return open.isEmpty() || open.element().active();
    }

    /** Returns false if the directive is not a conditional. */
    private boolean conditional(Token name, List<Token> rest, Deque<Conditional> open) {
        String word = name.getText();
        switch (word) {
            case "if", "ifdef", "ifndef" -> {
                boolean enclosing = isActive(open);
                boolean holds = enclosing && holds(name, rest);
                open.push(new Conditional(name, holds, enclosing && !holds, false));
            }
            case "elif", "else", "endif" -> {
                Conditional last = open.poll();
                if (last == null || (last.sawElse() && !word.equals("endif"))) {
                    throw invalid(name, "#" + word + (last == null ? " without #if" : " after #else"));
                }
                if (!word.equals("endif")) {
                    boolean holds = last.undecided() && (word.equals("else") || holds(name, rest));
                    open.push(new Conditional(last.start(), holds, last.undecided() && !holds, word.equals("else")));
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean holds(Token name, List<Token> rest) {
        return switch (name.getText()) {
            case "ifdef" -> macros.isDefined(MacroExpander.name(name, rest));
            case "ifndef" -> !macros.isDefined(MacroExpander.name(name, rest));
            default -> ConditionEvaluator.holds(name, rest, macros);
        };
    }

    /** p4c skips any unknown directive. Only one that is {@code spaced} from its # is skipped here, as a comment. */
    private void directive(Token name, List<Token> rest, SourceFile source, int depth, boolean spaced) {
        switch (name.getText()) {
            case "define" -> macros.define(name, rest);
            case "undef" -> macros.undefine(MacroExpander.name(name, rest));
            case "include" -> {
                if (depth >= Limits.INCLUDE_DEPTH) {
                    throw tooLarge(name, "levels of #include", Limits.INCLUDE_DEPTH);
                }
                if (++includes > Limits.INCLUDES) {
                    throw tooLarge(name, "#include directives", Limits.INCLUDES);
                }
                String quoted =
                        join(rest.isEmpty() || !MacroExpander.isWord(rest.get(0)) ? rest : macros.expand(rest), "");
                if (!quoted.matches("<.+>|\".+\"")) {
                    throw invalid(name, "#include needs \"file\" or <file>");
                }
                SourceFile included = source.include(quoted.substring(1, quoted.length() - 1), name, options);
                if (!once.contains(included.text())) {
                    file(included, depth + 1);
                }
            }
            case "error" -> throw invalid(name, "#error " + join(rest, " "));
            case "pragma" -> {
                if (join(rest, " ").equals("once")) {
                    once.add(source.text());
                }
            }
            // Positions stay those of the file that was read.
            case "line", "warning", "ident" -> {}
            default -> {
                if (!spaced && name.getType() != P4Lexer.INTEGER) {
                    throw invalid(name, "unknown directive #" + name.getText());
                }
            }
        }
    }

    private static String join(List<Token> tokens, String separator) {
        return tokens.stream().map(Token::getText).collect(Collectors.joining(separator));
    }
}
