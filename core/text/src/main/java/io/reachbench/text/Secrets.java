package io.reachbench.text;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks passwords, keys and tokens in whatever is printed or saved. The static methods know a secret by its name or by
 * its place in a URL. An instance also remembers those it was shown, and finds them again in sentences that others wrote,
 * such as a driver's error. Masking twice changes nothing.
 */
public final class Secrets {
    public static final String MASK = "***";

    /** It takes in {@code db.passwd} and {@code s3.secretKey}, but not {@code token.file} or {@code popularity.keys}. */
    private static final String NAME_END = "(?i:pass(?:word|wd|phrase)s?\\d?|pwd|secrets?|token|credentials?"
            + "|authorization|(?<![a-z])(?:pass|pw|auth|sig|signature)|(?<=[._-])key"
            + "|(?:api|access|account|secret|private|primary|master|shared)key(?:id)?)"
            + "|(?<=[a-z])(?:Key|Pass)";

    private static final Pattern NAME = Pattern.compile("(?:" + NAME_END + ")$");
    private static final String ASSIGNED = "(?:" + NAME_END + ")\"? ?= ?";
    private static final String QUOTED = "\"[^\"]*+\"|'[^']*+'|\\{[^}]*+}";

    /** In each of these, group 1 is the secret. */
    private static final List<Pattern> PLACES = List.of(
            // A password that was not escaped may hold @ or /, so it reaches to the last @ before any next URL.
            Pattern.compile("://[^\\s/:]*+:(?!\\d{1,5}[/;])((?:(?!://)\\S){1,512})@"),
            Pattern.compile(":///?([^\\s/:@?;]++)@(?![^\\s/:@]*+:\\S{1,512}@)"),
            Pattern.compile("jdbc:oracle:\\w++:[^\\s/@]++/(\\S{1,512})@"),
            Pattern.compile("[?&][\\w.-]{0,64}?" + ASSIGNED + "([^\\s&]++)"),
            Pattern.compile(";[\\w. -]{0,64}?" + ASSIGNED + "(" + QUOTED + "|[^\\s;]++)"),
            Pattern.compile("(?:" + NAME_END + ")\"?=(?!\\*\\*\\*[&;])(" + QUOTED + "|\\S++)"),
            Pattern.compile("(?i)\\bauthorization:? ++(?:basic|bearer) ++(\\S++)"),
            Pattern.compile("(?:--password ++|\\bsshpass -p *+)(" + QUOTED + "|\\S++)"));

    private static final Pattern ARGUMENT = Pattern.compile("(?s)((?:-p=|--vary=)?[^\\s=/]++\\s*+)=(.*)");

    /** Anything shorter would be found in every sentence. */
    private static final int MIN_REMEMBERED_CHARS = 4;

    /** The longest first, since one may hold another. */
    private final Set<String> known = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** The value of a property as it may be shown. */
    public static String maskValue(String name, String value) {
        return value(name, value, secret -> MASK);
    }

    public static Map<String, String> maskValues(Map<String, String> properties) {
        Map<String, String> masked = new TreeMap<>(properties);
        masked.replaceAll(Secrets::maskValue);
        return masked;
    }

    /** One word of a command line, such as {@code db.passwd=two words} or {@code -Dredis.password=x}. */
    public static String maskArgument(String argument) {
        return argument(argument, secret -> MASK);
    }

    public static List<String> maskArguments(List<String> arguments) {
        return arguments.stream().map(Secrets::maskArgument).toList();
    }

    /** Any text, in which a secret follows its name and {@code =}, or is part of a URL. */
    public static String maskText(String text) {
        return text(text, secret -> MASK);
    }

    /** Remembers the secrets in a property. */
    public void learn(String name, String value) {
        var unused = value(name, value, this::remember);
    }

    /** Remembers the secrets in a word of a command line. */
    public void learnArgument(String argument) {
        var unused = argument(argument, this::remember);
    }

    /** As {@link #maskText}, and also masks each remembered secret where it is not part of a longer word or a path. */
    public String maskMessage(String message) {
        String masked = message;
        for (String secret : known) {
            masked = masked.replaceAll(
                    "(?<![\\w/.-])" + Pattern.quote(secret) + "(?![\\w/-]|\\.\\w)", Matcher.quoteReplacement(MASK));
        }
        return maskText(masked);
    }

    private String remember(String secret) {
        if (secret.length() >= MIN_REMEMBERED_CHARS) {
            known.add(secret);
        }
        return MASK;
    }

    private static String value(String name, String value, UnaryOperator<String> mask) {
        return !value.isEmpty() && NAME.matcher(name.strip()).find() ? mask.apply(value) : text(value, mask);
    }

    private static String argument(String argument, UnaryOperator<String> mask) {
        Matcher assignment = ARGUMENT.matcher(argument);
        return assignment.matches()
                ? assignment.group(1) + "=" + value(assignment.group(1), assignment.group(2), mask)
                : text(argument, mask);
    }

    private static String text(String text, UnaryOperator<String> mask) {
        String masked = text;
        for (Pattern place : PLACES) {
            Matcher found = place.matcher(masked);
            StringBuilder next = new StringBuilder();
            int copied = 0;
            while (found.find()) {
                next.append(masked, copied, found.start(1)).append(mask.apply(found.group(1)));
                copied = found.end(1);
            }
            masked = next.append(masked, copied, masked.length()).toString();
        }
        return masked;
    }
}
