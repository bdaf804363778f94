package io.reachbench.p4.compiler.syntax;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Defines and expands macros. A token from a macro's body takes the position of the macro's use. */
final class MacroExpander {
    private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");

    private final Map<String, Macro> defined = new HashMap<>();
    private long tokenCount;

    /** The parameters are null for an object-like macro. */
    private record Macro(@Nullable List<String> parameters, boolean variadic, List<Token> body) {}

    /** A token and the macros it came out of, which it may not expand again. */
    private record Pending(Token token, Set<String> hidden) {}

    static boolean isWord(Token token) {
        return WORD.matcher(token.getText()).matches();
    }

    /** The macro name with which a directive's operands begin. */
    static String name(Token directive, List<Token> rest) {
        if (rest.isEmpty() || !isWord(rest.get(0))) {
            throw invalid(directive, "expected a macro name");
        }
        return rest.get(0).getText();
    }

    static Token relocated(Token position, int type, String text) {
        CommonToken token = new CommonToken(position);
        token.setType(type);
        token.setText(text);
        return token;
    }

    boolean isDefined(String name) {
        return defined.containsKey(name);
    }

    void undefine(String name) {
        defined.remove(name);
    }

    void define(Token directive, List<Token> rest) {
        String name = name(directive, rest);
        List<String> parameters = null;
        boolean variadic = false;
        int at = 1;
        if (rest.size() > 1
                && rest.get(1).getText().equals("(")
                && rest.get(1).getStartIndex() == rest.get(0).getStopIndex() + 1) {
            parameters = new ArrayList<>();
            for (at = 2; at < rest.size() && !rest.get(at).getText().equals(")"); at++) {
                Token token = rest.get(at);
                if (token.getType() == P4Lexer.ELLIPSIS && !variadic) {
                    // After a name, it makes that the name of the remaining arguments.
                    variadic = true;
                    if (at % 2 == 0) {
                        parameters.add("__VA_ARGS__");
                    }
                    continue;
                }
                if (variadic || (at % 2 == 0 ? !isWord(token) : !token.getText().equals(","))) {
                    throw invalid(token, "malformed parameters of macro " + name);
                }
                if (at % 2 == 0) {
                    parameters.add(token.getText());
                }
            }
            if (at++ == rest.size()) {
                throw invalid(directive, "the parameters of macro " + name + " lack a ')'");
            }
        }
        defined.put(name, new Macro(parameters, variadic, rest.subList(at, rest.size())));
    }

    void countTokens(Token at, int tokens) {
        tokenCount += tokens;
        if (tokenCount > Limits.TOKENS) {
            throw tooLarge(at, "tokens in includes and macro expansions", Limits.TOKENS);
        }
    }

    List<Token> expand(List<Token> tokens) {
        List<Pending> input =
                tokens.stream().map(token -> new Pending(token, Set.of())).toList();
        return expand(input, 0).stream().map(Pending::token).toList();
    }

    private List<Pending> expand(List<Pending> tokens, int depth) {
        Deque<Pending> input = new ArrayDeque<>(tokens);
        List<Pending> output = new ArrayList<>();
        while (!input.isEmpty()) {
            Pending next = input.pop();
            String name = next.token().getText();
            Macro macro = next.hidden().contains(name) ? null : defined.get(name);
            boolean called =
                    !input.isEmpty() && input.element().token().getText().equals("(");
            if (macro == null || (macro.parameters() != null && !called)) {
                output.add(macro == null ? predefined(next) : next);
                continue;
            }
            if (depth + next.hidden().size() > Limits.NESTING) {
                throw tooLarge(next.token(), "levels of macro expansion", Limits.NESTING);
            }
            List<Pending> replacement = substitute(macro, next, input, depth);
            for (int i = replacement.size() - 1; i >= 0; i--) {
                input.push(replacement.get(i));
            }
        }
        return output;
    }

    private static Pending predefined(Pending next) {
        Token token = next.token();
        return switch (token.getText()) {
            case "__LINE__" ->
                new Pending(relocated(token, P4Lexer.INTEGER, Integer.toString(token.getLine())), Set.of());
            case "__FILE__" -> string(token, token.getInputStream().getSourceName());
            default -> next;
        };
    }

    private static Pending string(Token at, String text) {
        return new Pending(
                relocated(at, P4Lexer.STRING, '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'), Set.of());
    }

    /** What the # operator makes of an argument. */
    private Pending stringified(Token at, List<Pending> argument) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < argument.size(); i++) {
            Token token = argument.get(i).token();
            boolean spaced = i > 0
                    && token.getStartIndex() != argument.get(i - 1).token().getStopIndex() + 1;
            text.append(spaced ? " " : "").append(token.getText());
            countTokens(at, token.getText().length());
        }
        return string(at, text.toString());
    }

    private List<Pending> substitute(Macro macro, Pending use, Deque<Pending> input, int depth) {
        Token at = use.token();
        Map<String, List<Pending>> arguments =
                macro.parameters() == null ? Map.of() : arguments(at, macro.parameters(), macro.variadic(), input);
        Set<String> hidden = new HashSet<>(use.hidden());
        hidden.add(at.getText());
        countTokens(at, hidden.size());
        List<Token> body = macro.body();
        List<Pending> result = new ArrayList<>();
        int operandStart = 0;
        for (int i = 0; i < body.size(); i++) {
            Token token = body.get(i);
            if (token.getType() == P4Lexer.HASH) {
                List<Pending> operand =
                        i + 1 < body.size() ? arguments.get(body.get(++i).getText()) : null;
                if (operand == null) {
                    throw invalid(token, "# must be followed by a parameter of the macro");
                }
                result.add(stringified(at, operand));
                continue;
            }
            if (token.getType() == P4Lexer.PASTE) {
                continue;
            }
            boolean pasteLeft = i > 0 && body.get(i - 1).getType() == P4Lexer.PASTE;
            boolean pasteRight = i + 1 < body.size() && body.get(i + 1).getType() == P4Lexer.PASTE;
            List<Pending> piece = arguments.get(token.getText());
            if (piece == null) {
                piece = List.of(new Pending(relocated(at, token.getType(), token.getText()), hidden));
            } else if (!pasteLeft && !pasteRight) {
                piece = expand(piece, depth + 1);
            }
            countTokens(at, 1 + piece.size());
            int joint = result.size();
            operandStart = pasteLeft ? operandStart : joint;
            result.addAll(piece);
            if (pasteLeft
                    && macro.variadic()
                    && i > 1
                    && body.get(i - 2).getText().equals(",")) {
                // GNU's ", ## __VA_ARGS__" drops the comma if there are none.
                if (piece.isEmpty()) {
                    result.remove(joint - 1);
                }
            } else if (pasteLeft && joint > operandStart && !piece.isEmpty()) {
                Token right = result.remove(joint).token();
                result.set(
                        joint - 1, new Pending(paste(at, result.get(joint - 1).token(), right), hidden));
            }
        }
        return result;
    }

    private Token paste(Token at, Token left, Token right) {
        String text = left.getText() + right.getText();
        countTokens(at, text.length());
        List<Token> lexed = new SourceFile("<paste>", text, null).tokens();
        if (lexed.size() != 2) {
            throw invalid(at, "## makes '" + text + "', which is not one token");
        }
        return relocated(at, lexed.get(0).getType(), text);
    }

    private Map<String, List<Pending>> arguments(
            Token at, List<String> parameters, boolean variadic, Deque<Pending> input) {
        List<List<Pending>> arguments = new ArrayList<>();
        List<Pending> current = new ArrayList<>();
        input.pop();
        for (int open = 1; open > 0; ) {
            if (input.isEmpty()) {
                throw invalid(at, "the arguments of macro " + at.getText() + " lack a ')'");
            }
            countTokens(at, 1);
            Pending next = input.pop();
            String text = next.token().getText();
            open += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
            if (open == 0
                    || (open == 1 && text.equals(",") && !(variadic && arguments.size() == parameters.size() - 1))) {
                arguments.add(current);
                current = new ArrayList<>();
            } else {
                current.add(next);
            }
        }
        if (variadic && arguments.size() == parameters.size() - 1) {
            arguments.add(List.of());
        }
        int given = parameters.isEmpty() && arguments.equals(List.of(List.of())) ? 0 : arguments.size();
        if (given != parameters.size()) {
            throw invalid(at, "macro " + at.getText() + " takes " + parameters.size() + " arguments, not " + given);
        }
        Map<String, List<Pending>> byName = new HashMap<>();
        for (int i = 0; i < given; i++) {
            byName.put(parameters.get(i), arguments.get(i));
        }
        return byName;
    }
}
