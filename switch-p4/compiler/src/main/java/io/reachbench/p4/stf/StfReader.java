package io.reachbench.p4.stf;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a line of STF. A malformed one raises {@link IllegalArgumentException}, to which the caller adds its place. */
final class StfReader {
    private static final Set<String> UNSUPPORTED = Set.of(
            "check_counter",
            "no_packet",
            "remove",
            "mirroring_add_mc",
            "mirroring_delete",
            "mirroring_get",
            "mc_mgrp_destroy",
            "mc_node_update",
            "mc_node_dissociate",
            "mc_node_destroy",
            "register_read",
            "register_write",
            "register_reset",
            "counter_read",
            "counter_write",
            "meter_set_rates",
            "meter_array_set_rates");
    private static final int MAX_DIGITS = 20_000;

    private StfReader() {}

    /** Empty for a line that asks for nothing. {@code wait} is one, because each packet runs to completion. */
    static Optional<StfCommand> read(String line) {
        int comment = line.indexOf('#');
        Deque<String> words = words(comment < 0 ? line : line.substring(0, comment));
        String verb = words.isEmpty() ? "wait" : words.pop().toLowerCase(Locale.ROOT);
        if (verb.equals("wait")) {
            return Optional.empty();
        } else if (UNSUPPORTED.contains(verb)) {
            throw new UnsupportedOperationException("the command " + verb);
        }
        StfCommand command =
                switch (verb) {
                    case "packet" -> packet(integer(words), words);
                    case "expect" -> expect(integer(words), words);
                    case "add" -> add(words);
                    case "setdefault" -> new StfCommand.SetDefault(next(words), invocation(next(words), words));
                    case "mirroring_add" -> new StfCommand.Mirror(integer(words), integer(words));
                    case "mc_mgrp_create" -> new StfCommand.CreateGroup(integer(words));
                    case "mc_node_create" -> node(integer(words), words);
                    case "mc_node_associate" -> new StfCommand.Associate(integer(words), integer(words));
                    default -> throw new IllegalArgumentException("unknown command " + verb);
                };
        if (!words.isEmpty()) {
            throw new IllegalArgumentException("unexpected '" + words.element() + "'");
        }
        return Optional.of(command);
    }

    private static Deque<String> words(String text) {
        Deque<String> words = new ArrayDeque<>();
        Matcher word = Pattern.compile("[():]|[^\\s():,]+").matcher(text);
        while (word.find()) {
            words.add(word.group());
        }
        return words;
    }

    private static StfCommand packet(int port, Deque<String> words) {
        String hex = rest(words);
        if (hex.length() % 2 != 0 || !hex.matches("[0-9a-f]*")) {
            throw new IllegalArgumentException("a packet must be whole bytes in hex");
        }
        return new StfCommand.Packet(port, hex);
    }

    private static StfCommand expect(int port, Deque<String> words) {
        String pattern = rest(words);
        if (!pattern.matches("[0-9a-f*]*\\$?")) {
            throw new IllegalArgumentException("an expected packet must be hex digits and *, and may end with $");
        }
        return pattern.isEmpty()
                ? new StfCommand.ExpectAnything(port)
                : new StfCommand.Expect(port, pattern.replace("$", ""), pattern.endsWith("$"));
    }

    private static StfCommand add(Deque<String> words) {
        String table = next(words);
        int priority = !words.isEmpty() && Character.isDigit(words.element().charAt(0)) ? integer(words) : 0;
        Map<String, String> key = new LinkedHashMap<>();
        String name = next(words);
        while (":".equals(words.peek())) {
            pair(name, words, key);
            name = next(words);
        }
        return new StfCommand.Add(table, priority, key, invocation(name, words));
    }

    private static StfCommand.Invocation invocation(String action, Deque<String> words) {
        skip("(", words);
        Map<String, String> arguments = new LinkedHashMap<>();
        for (String name = next(words); !name.equals(")"); name = next(words)) {
            pair(name, words, arguments);
        }
        return new StfCommand.Invocation(action, arguments);
    }

    private static void pair(String name, Deque<String> words, Map<String, String> pairs) {
        skip(":", words);
        if (pairs.put(name, next(words)) != null) {
            throw new IllegalArgumentException(name + " is given twice");
        }
    }

    private static StfCommand node(int replicaId, Deque<String> words) {
        List<Integer> ports = new ArrayList<>();
        while (!words.isEmpty()) {
            ports.add(integer(words));
        }
        return new StfCommand.CreateNode(replicaId, ports);
    }

    private static String rest(Deque<String> words) {
        String rest = String.join("", words).toLowerCase(Locale.ROOT);
        words.clear();
        return rest;
    }

    private static String next(Deque<String> words) {
        if (words.isEmpty()) {
            throw new IllegalArgumentException("the line ends too soon");
        }
        return words.pop();
    }

    private static void skip(String expected, Deque<String> words) {
        String found = next(words);
        if (!found.equals(expected)) {
            throw new IllegalArgumentException("expected '" + expected + "', found '" + found + "'");
        }
    }

    private static int integer(Deque<String> words) {
        return integer(next(words));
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
