package io.reachbench.p4.stf;

import io.reachbench.p4.runtime.Meters;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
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
    private final String line;

    StfReader(String line) {
        this.line = line.split("#", 2)[0].strip();
        WORD.matcher(this.line).results().forEach(word -> words.add(word.group()));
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

    /** {@code (name:value, ...)}. */
    Map<String, String> arguments() {
        skip("(");
        Map<String, String> arguments = new LinkedHashMap<>();
        for (String name = next(); !name.equals(")"); name = next()) {
            pair(name, arguments);
        }
        return arguments;
    }

    private void pair(String name, Map<String, String> pairs) {
        skip(":");
        if (pairs.put(name, next()) != null) {
            throw new IllegalArgumentException(name + " is given twice");
        }
    }

    /** The line after its first word, as it was written. */
    String text() {
        return line.replaceFirst("\\S+\\s*", "");
    }

    boolean truth() {
        String word = next().toLowerCase(Locale.ROOT);
        if (!word.matches("true|false|0|1")) {
            throw new IllegalArgumentException("expected true or false, found '" + word + "'");
        }
        return word.equals("true") || word.equals("1");
    }

    /** {@code RATE:BURST}, where the rate may have a fraction. */
    Meters.Rate rate() {
        String rate = next();
        if (!rate.matches("\\d+(\\.\\d+)?")) {
            throw new IllegalArgumentException("expected a rate, found '" + rate + "'");
        }
        skip(":");
        return new Meters.Rate(Double.parseDouble(rate), unsigned32());
    }

    long unsigned32() {
        BigInteger value = number(next());
        if (value.bitLength() > Integer.SIZE) {
            throw new IllegalArgumentException(value + " is too large");
        }
        return value.longValue();
    }

    List<BigInteger> numbers() {
        List<BigInteger> numbers = new ArrayList<>();
        while (hasNext()) {
            numbers.add(number(next()));
        }
        return numbers;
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

    void requireEnd() {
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
