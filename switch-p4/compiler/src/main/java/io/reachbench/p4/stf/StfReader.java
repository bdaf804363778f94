package io.reachbench.p4.stf;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads the words of one line of STF. A malformed line raises {@link IllegalArgumentException}, to which the caller adds
 * its place.
 */
final class StfReader {
    private static final int MAX_DIGITS = 20_000;
    private static final Pattern WORD = Pattern.compile("[():]|[^\\s():,]+");

    private final Deque<String> words = new ArrayDeque<>();

    StfReader(String line) {
        WORD.matcher(line.split("#", 2)[0]).results().forEach(word -> words.add(word.group()));
    }

    boolean hasNext() {
        return !words.isEmpty();
    }

    /** The rest of the line as lower-case hex digits. */
    String packet() {
        String hex = rest();
        if (hex.length() % 2 != 0 || !hex.matches("[0-9a-f]*")) {
            throw new IllegalArgumentException("a packet must be whole bytes in hex");
        }
        return hex;
    }

    /** The rest of the line as the pattern of an expected packet, which may be empty. */
    String pattern() {
        String pattern = rest();
        if (!pattern.matches("[0-9a-f*]*\\$?")) {
            throw new IllegalArgumentException("an expected packet must be hex digits and *, and may end with $");
        }
        return pattern;
    }

    /** The priority of an entry, which is zero unless it is given. */
    int priority() {
        return hasNext() && Character.isDigit(words.element().charAt(0)) ? integer() : 0;
    }

    /** Any number of {@code field:value}. */
    Map<String, String> key() {
        Map<String, String> key = new LinkedHashMap<>();
        String name = next();
        while (":".equals(words.peek())) {
            pair(name, key);
            name = next();
        }
        words.push(name);
        return key;
    }

    /** {@code (name:value, ...)}, which must end the line. */
    Map<String, String> arguments() {
        skip("(");
        Map<String, String> arguments = new LinkedHashMap<>();
        for (String name = next(); !name.equals(")"); name = next()) {
            pair(name, arguments);
        }
        requireEnd();
        return arguments;
    }

    private void pair(String name, Map<String, String> pairs) {
        skip(":");
        if (pairs.put(name, next()) != null) {
            throw new IllegalArgumentException(name + " is given twice");
        }
    }

    String rest() {
        String rest = String.join("", words).toLowerCase(Locale.ROOT);
        words.clear();
        return rest;
    }

    String next() {
        if (words.isEmpty()) {
            throw new IllegalArgumentException("the line ends too soon");
        }
        return words.pop();
    }

    void skip(String expected) {
        String found = next();
        if (!found.equals(expected)) {
            throw new IllegalArgumentException("expected '" + expected + "', found '" + found + "'");
        }
    }

    private void requireEnd() {
        if (hasNext()) {
            throw new IllegalArgumentException("unexpected '" + words.element() + "'");
        }
    }

    int lastInteger() {
        int value = integer();
        requireEnd();
        return value;
    }

    int integer() {
        return integer(next());
    }

    static int integer(String text) {
        BigInteger value = number(text);
        if (value.bitLength() >= Integer.SIZE) {
            throw new IllegalArgumentException(text + " is too large");
        }
        return value.intValue();
    }

    /** An unsigned number in decimal, or after {@code 0x} or {@code 0b}, in hex or binary. */
    static BigInteger number(String text) {
        if (text.length() > MAX_DIGITS || !text.matches("0x[0-9a-fA-F]+|0b[01]+|[0-9]+")) {
            throw new IllegalArgumentException("expected a number, found '" + text + "'");
        }
        int radix = text.startsWith("0x") ? 16 : text.startsWith("0b") ? 2 : 10;
        return new BigInteger(radix == 10 ? text : text.substring(2), radix);
    }
}
