package io.reachbench.api;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The properties that the user gave, each with where it came from. Immutable. */
public final class Settings {
    private record Given(String text, String origin) {}

    private static final Settings EMPTY = new Settings(new TreeMap<>());

    private final SortedMap<String, Given> given;

    private Settings(SortedMap<String, Given> given) {
        this.given = given;
    }

    public static Settings empty() {
        return EMPTY;
    }

    /** A copy with one property set. White space around the value is dropped. */
    public Settings with(String name, String text) {
        return with(name, text, "");
    }

    /** As {@link #with(String, String)}, where {@code origin} starts any error about it: {@code "workloada:12"}. */
    public Settings with(String name, String text, String origin) {
        SortedMap<String, Given> copy = new TreeMap<>(given);
        copy.put(name, new Given(text.strip(), origin));
        return new Settings(copy);
    }

    /** A copy in which the setting has its default. */
    public Settings without(Setting<?> setting) {
        SortedMap<String, Given> copy = new TreeMap<>(given);
        copy.remove(setting.name());
        return new Settings(copy);
    }

    /** A copy in which the properties of {@code later} win. */
    public Settings with(Settings later) {
        SortedMap<String, Given> copy = new TreeMap<>(given);
        copy.putAll(later.given);
        return new Settings(copy);
    }

    /**
     * The value given, or else the default. It is parsed on each call, so keep it.
     *
     * @throws BadInputException naming the property, the value, its origin and what was expected
     */
    public <T> T get(Setting<T> setting) {
        try {
            return setting.parse(text(setting));
        } catch (IllegalArgumentException e) {
            String hint = e.getMessage() == null ? "" : "; " + e.getMessage();
            throw new BadInputException(describe(setting) + ": expected " + setting.accepts() + hint, e);
        }
    }

    /** The value as it was written, or else the default. */
    public String text(Setting<?> setting) {
        Given value = given.get(setting.name());
        return value == null ? setting.defaultText() : value.text();
    }

    /** The property for use in a message: {@code "workloada:12: recordcount=10"}. */
    public String describe(Setting<?> setting) {
        Given value = given.get(setting.name());
        String origin = value == null || value.origin().isEmpty() ? "" : value.origin() + ": ";
        return origin + setting.name() + "=" + text(setting);
    }

    public boolean isSet(Setting<?> setting) {
        return given.containsKey(setting.name());
    }

    /** Whether the value gives up a safety promise. */
    public <T> boolean isUnsafe(Setting<T> setting) {
        return setting.isUnsafe(get(setting));
    }

    /** The given members of a {@link Setting#family}, without its prefix and without those {@code declared} by name. */
    public SortedMap<String, String> members(Setting<String> family, Collection<Setting<?>> declared) {
        SortedMap<String, String> members = new TreeMap<>();
        given.forEach((name, value) -> {
            if (family.declares(name)
                    && declared.stream().noneMatch(setting -> setting.name().equals(name))) {
                members.put(name.substring(family.prefix().length()), value.text());
            }
        });
        return members;
    }

    /** Every property given, by name. */
    public Map<String, String> asMap() {
        SortedMap<String, String> texts = new TreeMap<>();
        given.forEach((name, value) -> texts.put(name, value.text()));
        return Collections.unmodifiableMap(texts);
    }
}
