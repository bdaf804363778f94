package io.reachbench.p4.compiler.syntax;

import static io.reachbench.p4.compiler.syntax.Diagnostics.invalid;
import static io.reachbench.p4.compiler.syntax.Diagnostics.tooLarge;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** Evaluates the operand of #if. It is C, whose precedence and truth values are not P4's, so the grammar is no use. */
final class ConditionEvaluator {
    private static final List<Set<String>> PRECEDENCE = List.of(
            Set.of("||"),
            Set.of("&&"),
            Set.of("|"),
            Set.of("^"),
            Set.of("&"),
            Set.of("==", "!="),
            Set.of("<", ">", "<=", ">="),
            Set.of("<<", ">>"),
            Set.of("+", "-"),
            Set.of("*", "/", "%"));

    private final Token directive;
    private final Deque<String> words = new ArrayDeque<>();

    private ConditionEvaluator(Token directive, List<Token> tokens) {
        this.directive = directive;
        for (Token token : tokens) {
            if (token.getText().equals(">") && ">".equals(words.peekLast())) {
                words.add(words.removeLast() + ">");
            } else {
                words.add(MacroExpander.isWord(token) ? "0" : token.getText());
            }
        }
    }

    static boolean holds(Token directive, List<Token> tokens, MacroExpander macros) {
        List<Token> resolved = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.getText().equals("defined")) {
                boolean parenthesized = i + 3 < tokens.size()
                        && tokens.get(i + 1).getText().equals("(")
                        && tokens.get(i + 3).getText().equals(")");
                String name = MacroExpander.name(token, tokens.subList(i + (parenthesized ? 2 : 1), tokens.size()));
                token = MacroExpander.relocated(token, P4Lexer.INTEGER, macros.isDefined(name) ? "1" : "0");
                i += parenthesized ? 3 : 1;
            }
            resolved.add(token);
        }
        ConditionEvaluator condition = new ConditionEvaluator(directive, macros.expand(resolved));
        long value = condition.conditional(0, true);
        if (!condition.words.isEmpty()) {
            throw invalid(directive, "unexpected '" + condition.words.element() + "' in the condition");
        }
        return value != 0;
    }

    /** An operand that is not {@code live} is one that short-circuiting skips, and so may divide by zero. */
    private long conditional(int depth, boolean live) {
        long test = binary(0, depth, live);
        if (!"?".equals(words.peek())) {
            return test;
        }
        words.pop();
        long yes = conditional(depth + 1, live && test != 0);
        expect(":");
        long no = conditional(depth + 1, live && test == 0);
        return test != 0 ? yes : no;
    }

    private long binary(int level, int depth, boolean live) {
        if (level == PRECEDENCE.size()) {
            return unary(depth, live);
        }
        long left = binary(level + 1, depth + 1, live);
        while (!words.isEmpty() && PRECEDENCE.get(level).contains(words.element())) {
            String operator = words.pop();
            boolean needed = live && !operator.equals(left == 0 ? "&&" : "||");
            long right = binary(level + 1, depth + 1, needed);
            left = live ? apply(operator, left, right) : 0;
        }
        return left;
    }

    private long apply(String operator, long a, long b) {
        if (b == 0 && (operator.equals("/") || operator.equals("%"))) {
            throw invalid(directive, "division by zero in the condition");
        }
        return switch (operator) {
            case "||" -> truth(a != 0 || b != 0);
            case "&&" -> truth(a != 0 && b != 0);
            case "|" -> a | b;
            case "^" -> a ^ b;
            case "&" -> a & b;
            case "==" -> truth(a == b);
            case "!=" -> truth(a != b);
            case "<" -> truth(a < b);
            case ">" -> truth(a > b);
            case "<=" -> truth(a <= b);
            case ">=" -> truth(a >= b);
            case "<<" -> a << b;
            case ">>" -> a >> b;
            case "+" -> a + b;
            case "-" -> a - b;
            case "*" -> a * b;
            case "/" -> a / b;
            default -> a % b;
        };
    }

    private long unary(int depth, boolean live) {
        if (depth > Limits.NESTING) {
            throw tooLarge(directive, "levels of nesting", Limits.NESTING);
        }
        if (words.isEmpty()) {
            throw invalid(directive, "the condition ends too soon");
        }
        String word = words.pop();
        return switch (word) {
            case "!" -> truth(unary(depth + 1, live) == 0);
            case "~" -> ~unary(depth + 1, live);
            case "-" -> -unary(depth + 1, live);
            case "+" -> unary(depth + 1, live);
            case "(" -> {
                long value = conditional(depth + 1, live);
                expect(")");
                yield value;
            }
            default -> number(word);
        };
    }

    private long number(String word) {
        try {
            return Long.decode(word.replaceFirst("[uUlL]+$", ""));
        } catch (NumberFormatException e) {
            throw invalid(directive, "expected a number in the condition, not '" + word + "'");
        }
    }

    private void expect(String word) {
        if (!word.equals(words.poll())) {
            throw invalid(directive, "expected '" + word + "' in the condition");
        }
    }

    private static long truth(boolean holds) {
        return holds ? 1 : 0;
    }
}
