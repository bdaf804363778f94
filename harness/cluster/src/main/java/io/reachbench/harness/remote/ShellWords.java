package io.reachbench.harness.remote;

import java.util.List;
import java.util.regex.Pattern;

/** Quotes and splits words as a POSIX shell does. Nothing is ever expanded. */
public final class ShellWords {
    private static final Pattern QUOTED = Pattern.compile("'([^']*+)'|\"([^\"]*+)\"");
    private static final Pattern WORD = Pattern.compile("(?:[^'\"\\p{javaWhitespace}]++|" + QUOTED + ")++");

    private ShellWords() {}

    /** Text that a shell reads as exactly this one word. */
    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    /**
     * Splits at white space. Single or double quotes keep a word together, and no other character is special.
     *
     * @throws IllegalArgumentException if a quote is not closed
     */
    public static List<String> split(String text) {
        if (!WORD.matcher(text).replaceAll("").isBlank()) {
            throw new IllegalArgumentException("a quote is not closed");
        }
        return WORD.matcher(text)
                .results()
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
    }
}
