package io.reachbench.controller;

import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.rack.Versions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;

/**
 * The keys that have or lately had a slot, in key order. A scan reads these through the switch, because its pages may
 * show older records. A key that has left stays here for a while, since the page may be from before its write-back.
 */
final class CachedKeyIndex {
    /** What the keys of a reply may take up, beside the next key and a seal. */
    private static final int REPLY_BYTES = 1024;

    private static final class History {
        boolean resident;

        /** The highest version that a slot had when this key left it. */
        long leftAt;
    }

    private record Departure(Blob key, long version) {}

    private final NavigableMap<Blob, History> keys = new TreeMap<>();
    private final Queue<Departure> departures = new ArrayDeque<>();
    private final int maxDepartures;
    private long forgotten;

    CachedKeyIndex(int epoch, int maxDepartures) {
        this.maxDepartures = maxDepartures;
        forgotten = Versions.startOf(epoch);
    }

    /** Call before the key's slot can absorb a write. */
    void arrive(Blob key) {
        keys.computeIfAbsent(key, unused -> new History()).resident = true;
    }

    /** Call once the key's server has what its slot had, which was {@code version}. */
    void depart(Blob key, long version) {
        History history = Objects.requireNonNull(keys.get(key));
        history.resident = false;
        history.leftAt = Math.max(history.leftAt, version);
        departures.add(new Departure(key, version));
        if (departures.size() > maxDepartures) {
            Departure oldest = departures.remove();
            forgotten = Math.max(forgotten, oldest.version());
            keys.computeIfPresent(
                    oldest.key(), (same, known) -> known.resident || known.leftAt > forgotten ? known : null);
        }
    }

    /** Keys that left their slots at this version or a lower one may be missing. */
    long forgotten() {
        return forgotten;
    }

    /** The answer is complete if the question's {@code covered} is at least {@link #forgotten}. */
    Message.CachedKeys find(Message.ReadCachedKeys question) {
        List<Blob> found = new ArrayList<>();
        int bytes = 0;
        for (Map.Entry<Blob, History> entry : keys.tailMap(question.from()).entrySet()) {
            if (entry.getValue().resident || entry.getValue().leftAt > question.covered()) {
                Blob key = entry.getKey();
                bytes += Character.BYTES + key.length();
                boolean beyond = question.through().length() > 0 && key.compareTo(question.through()) > 0;
                if (beyond || found.size() >= question.limit() || bytes > REPLY_BYTES) {
                    return new Message.CachedKeys(found, key);
                }
                found.add(key);
            }
        }
        return new Message.CachedKeys(found, Blob.EMPTY);
    }
}
