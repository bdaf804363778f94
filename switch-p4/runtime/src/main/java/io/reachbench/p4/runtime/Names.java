package io.reachbench.p4.runtime;

import java.util.List;
import java.util.function.Function;

/** Resolves the names that the control plane uses. */
public final class Names {
    private Names() {}

    /**
     * The position of the item with this name or, failing that, of the only one whose dotted name ends in it.
     *
     * @throws IllegalArgumentException if there is none, or several
     */
    public static <T> int find(String what, String name, List<T> items, Function<T, String> nameOf) {
        List<String> names = items.stream().map(nameOf).toList();
        if (names.contains(name)) {
            return names.indexOf(name);
        }
        List<String> fitting =
                names.stream().filter(full -> full.endsWith("." + name)).toList();
        if (fitting.size() == 1) {
            return names.indexOf(fitting.get(0));
        }
        throw new IllegalArgumentException(
                fitting.isEmpty()
                        ? "no " + what + " is named '" + name + "'; the choices are " + names
                        : "the " + what + " name '" + name + "' is ambiguous: it fits " + fitting);
    }
}
