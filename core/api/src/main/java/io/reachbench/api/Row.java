package io.reachbench.api;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record: a key and its named fields, in the order they were added. Refilled in place, like {@link Bytes}. */
public final class Row {
    private final Bytes key = new Bytes();
    private final List<String> names = new ArrayList<>();
    private final List<Bytes> values = new ArrayList<>();

    /** The key. It is empty in a scan's result if the store does not return keys. */
    public Bytes key() {
        return key;
    }

    public int fieldCount() {
        return names.size();
    }

    public String name(int field) {
        return names.get(field);
    }

    public Bytes value(int field) {
        return values.get(field);
    }

    /** The value of the named field, or null if the row has none. */
    public @Nullable Bytes find(String name) {
        int field = names.indexOf(name);
        return field < 0 ? null : values.get(field);
    }

    /** Adds a field and returns its empty value for the caller to fill. */
    public Bytes add(String name) {
        if (names.size() == values.size()) {
            values.add(new Bytes());
        }
        names.add(name);
        return values.get(names.size() - 1).clear();
    }

    /** Removes the fields and keeps the key. */
    public Row clearFields() {
        names.clear();
        return this;
    }
}
