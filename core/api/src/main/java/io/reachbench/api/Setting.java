package io.reachbench.api;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The one declaration of a property. Validation, help, the reference page and the record in {@code results.json} all
 * come from it. Read its value with {@link Settings#get}.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
    private final String name;
    private final String accepts;
    private final String defaultText;
    private final String help;
    private final Function<String, T> parser;
    private final Predicate<T> unsafe;

    private Setting(
            String name,
            String accepts,
            String defaultText,
            String help,
            Function<String, T> parser,
            Predicate<T> unsafe) {
        this.name = name;
        this.accepts = accepts;
        this.defaultText = defaultText;
        this.help = help;
        this.parser = parser;
        this.unsafe = unsafe;
    }

    /**
     * Declares a property of any type.
     *
     * @param accepts completes "expected ...", as in "a list of CPUs"
     * @param parser refuses a value by throwing {@link IllegalArgumentException}, whose message, if any, is shown
     */
    public static <T> Setting<T> of(
            String name, String accepts, String defaultText, String help, Function<String, T> parser) {
        return new Setting<>(name, accepts, defaultText, help, parser, value -> false);
    }

    public static Setting<String> text(String name, String defaultValue, String help) {
        return of(name, "text", defaultValue, help, text -> text);
    }

    /** A path relative to the caller's directory. */
    public static Setting<Path> path(String name, String defaultValue, String help) {
        return of(name, "a path", defaultValue, help, Literals::path);
    }

    /** A whole number, which may be written {@code 1e6} or {@code 1_000_000}. */
    public static Setting<Integer> integer(String name, int defaultValue, int min, int max, String help) {
        String accepts = "a whole number " + Literals.range(min, max == Integer.MAX_VALUE ? Long.MAX_VALUE : max);
        return of(name, accepts, Integer.toString(defaultValue), help, text -> (int) Literals.whole(text, min, max));
    }

    /** A 64-bit whole number. */
    public static Setting<Long> count(String name, long defaultValue, long min, long max, String help) {
        String accepts = "a whole number " + Literals.range(min, max);
        return of(name, accepts.strip(), Long.toString(defaultValue), help, text -> Literals.whole(text, min, max));
    }

    public static Setting<Double> decimal(String name, double defaultValue, double min, double max, String help) {
        String accepts = "a number "
                + (max == Double.MAX_VALUE
                        ? "of at least " + Literals.plain(min)
                        : "from " + Literals.plain(min) + " to " + Literals.plain(max));
        return of(name, accepts, Literals.plain(defaultValue), help, text -> Literals.decimal(text, min, max));
    }

    /** A switch whose default is spelled {@code true}, {@code false}, {@code on} or {@code off}. It takes all four. */
    public static Setting<Boolean> flag(String name, String defaultText, String help) {
        String accepts = defaultText.startsWith("o") ? "on or off" : "true or false";
        return of(name, accepts, defaultText, help, Literals::flag);
    }

    /** A time with a unit: {@code us}, {@code ms}, {@code s}, {@code m} or {@code h}. Only 0 needs none. */
    public static Setting<Duration> duration(String name, String defaultText, String min, String max, String help) {
        String accepts = "a duration from " + min + " to " + max + ", with a unit (us, ms, s, m, h)";
        return of(name, accepts, defaultText, help, text -> Literals.duration(text, min, max));
    }

    /** A number of bytes, with an optional binary unit: {@code KB}, {@code MB}, {@code GB} or {@code TB}. */
    public static Setting<Long> size(String name, String defaultText, String min, String max, String help) {
        String accepts = "a size from " + min + " to " + max;
        return of(name, accepts, defaultText, help, text -> Literals.size(text, min, max));
    }

    /** One of an enum's constants, written in any case. */
    public static <E extends Enum<E>> Setting<E> choice(String name, E defaultValue, String help) {
        List<E> constants = Arrays.asList(defaultValue.getDeclaringClass().getEnumConstants());
        List<String> names = constants.stream()
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        return of(name, "one of " + String.join(", ", names), names.get(defaultValue.ordinal()), help, text -> {
            int index = names.indexOf(text.toLowerCase(Locale.ROOT));
            if (index < 0) {
                throw new IllegalArgumentException();
            }
            return constants.get(index);
        });
    }

    /** Stands for every undeclared property whose name starts with {@code prefix}. See {@link Settings#members}. */
    public static Setting<String> family(String prefix, String help) {
        return text(prefix + "*", "", help);
    }

    /** The same property with no default: it is empty unless the user sets it. Say in the help what happens then. */
    public Setting<Optional<T>> optional() {
        return new Setting<>(
                name,
                accepts,
                "",
                help,
                text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text)),
                value -> value.filter(unsafe).isPresent());
    }

    /** The same property, for which {@code value} gives up a safety promise. A result got with it is marked. */
    public Setting<T> unsafeWhen(T value) {
        return new Setting<>(name, accepts, defaultText, help, parser, value::equals);
    }

    public String name() {
        return name;
    }

    /** The type and range in words. */
    public String accepts() {
        return accepts;
    }

    /** The default as a user would write it, or empty if there is none. */
    public String defaultText() {
        return defaultText;
    }

    public String help() {
        return help;
    }

    /** Whether this declares {@code property}, by name or as a member of its family. */
    public boolean declares(String property) {
        return name.endsWith("*") ? property.startsWith(prefix()) : name.equals(property);
    }

    String prefix() {
        return name.substring(0, name.length() - 1);
    }

    T parse(String text) {
        return parser.apply(text);
    }

    boolean isUnsafe(T value) {
        return unsafe.test(value);
    }
}
