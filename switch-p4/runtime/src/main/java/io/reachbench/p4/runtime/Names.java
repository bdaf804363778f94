package io.reachbench.p4.runtime;

import java.util.ArrayList;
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
        List<String> fitting = new ArrayList<>();
        int found = -1;
        for (int i = 0; i < items.size(); i++) {
            String full = nameOf.apply(items.get(i));
            if (full.equals(name)) {
                return i;
            }
            if (full.endsWith(name) && full.charAt(full.length() - name.length() - 1) == '.') {
                fitting.add(full);
                found = i;
            }
        }
        if (fitting.size() == 1) {
            return found;
        }
        throw new IllegalArgumentException(
                fitting.isEmpty()
                        ? "no " + what + " is named '" + name + "'; the choices are "
                                + items.stream().map(nameOf).toList()
                        : "the " + what + " name '" + name + "' is ambiguous: it fits " + fitting);
    }
}
