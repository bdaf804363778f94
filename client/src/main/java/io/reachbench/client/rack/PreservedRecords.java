package io.reachbench.client.rack;

import io.reachbench.api.RunFailedException;
import io.reachbench.client.request.Request;
import io.reachbench.protocol.control.SlotRecord;
import io.reachbench.protocol.rack.RecordShape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Each key's highest record that this client got from a dirty slot, kept until a snapshot covers it. If the switch dies
 * first, these are the only copies, so they lie in a {@link RecordStore} that can outlast the client too. Every
 * absorbed write comes here, and keeping a known key's allocates nothing.
 */
final class PreservedRecords {
    /** With this many, the client asks for a snapshot. With twice as many, it stops sending until it has one. */
    static final int SOFT_LIMIT = 200_000;

    // An entry's words. A free entry's version is 0.
    private static final int DIGEST_HIGH = 0;
    private static final int DIGEST_LOW = 1;
    private static final int VERSION = 2;
    private static final int NEXT_SIDE = 3;
    private static final int WORDS = 4;

    private final RecordStore store;
    private final RecordLayout layout;
    private final int lanes;
    private ByteBuffer content = ByteBuffer.allocate(0);

    /** An open-addressed table of the entries' numbers, plus one. It has at least two places for each. */
    private int[] table = {0};

    private long[] words = {};
    private int[] free = {};
    private int freeCount;
    private @Nullable String growthFailure;
    private long covered;
    private long highest;

    /** @param lanes the most replies that can come before {@link #makeRoom} is called again */
    PreservedRecords(RecordStore store, int width, int lanes) {
        this.store = store;
        this.lanes = lanes;
        layout = new RecordLayout(width);
        if (makeRoom() != null) {
            throw new RunFailedException(String.valueOf(growthFailure));
        }
        layout.writeHeader(content);
    }

    /**
     * Call before sending requests: any reply may bring a record, and a full disk must not be found out then.
     *
     * @return why no request may be sent until a snapshot has freed entries, or null if there is room
     */
    @Nullable
    String makeRoom() {
        if (size() >= 2 * SOFT_LIMIT) {
            return "too many writes await a snapshot";
        } else if (freeCount < lanes && growthFailure == null) {
            int capacity = Math.min(Math.max(2 * free.length, 2 * lanes), 2 * SOFT_LIMIT + lanes);
            try {
                content = store.grow(layout.bytesFor(capacity));
                words = Arrays.copyOf(words, capacity * WORDS);
                free = new int[capacity];
                table = new int[4 * Integer.highestOneBit(capacity)];
                index();
            } catch (IOException e) {
                growthFailure = "there is no room for this client's records in "
                        + store.folder().path() + ": " + e.getMessage();
            }
        }
        return freeCount < lanes ? growthFailure : null;
    }

    /** Whether it is time to ask for a snapshot. */
    boolean needsSnapshot() {
        return size() >= SOFT_LIMIT || growthFailure != null;
    }

    void keep(Request request, long version, int shape, byte[] value, int offset, int length) {
        if (version <= covered || length > layout.width()) {
            return;
        }
        int place = find(request.digestHigh, request.digestLow);
        if (table[place] == 0) {
            int entry = free[--freeCount];
            words[entry * WORDS + DIGEST_HIGH] = request.digestHigh;
            words[entry * WORDS + DIGEST_LOW] = request.digestLow;
            layout.writeKey(content, entry, request.key());
            table[place] = entry + 1;
        }
        int entry = table[place] - 1;
        if (version > words[entry * WORDS + VERSION]) {
            int side = (int) words[entry * WORDS + NEXT_SIDE];
            layout.writeCopy(
                    content,
                    entry,
                    side,
                    request.digestLow,
                    version,
                    value,
                    offset,
                    shape == RecordShape.ABSENT ? -1 : length);
            words[entry * WORDS + NEXT_SIDE] = 1L - side;
            words[entry * WORDS + VERSION] = version;
            highest = Math.max(highest, version);
        }
    }

    /** Drops the records up to {@code version}, which the servers now have. */
    void cover(long version) {
        if (version > covered) {
            covered = version;
            layout.writeCovered(content, version);
            growthFailure = null;
            index();
        }
    }

    List<SlotRecord> all() {
        return IntStream.range(0, free.length)
                .filter(entry -> words[entry * WORDS + VERSION] > 0)
                .mapToObj(entry -> Objects.requireNonNull(layout.readEntry(content, entry)))
                .toList();
    }

    int size() {
        return free.length - freeCount;
    }

    /** The version that a snapshot must reach to cover them all. */
    long highest() {
        return highest;
    }

    /** The place in the table that has the key's entry, or else the free one where it belongs. */
    private int find(long digestHigh, long digestLow) {
        int place = (int) digestLow & (table.length - 1);
        for (; table[place] != 0; place = (place + 1) & (table.length - 1)) {
            int at = (table[place] - 1) * WORDS;
            if (words[at + DIGEST_LOW] == digestLow && words[at + DIGEST_HIGH] == digestHigh) {
                break;
            }
        }
        return place;
    }

    /**
     * Frees the entries that are covered, and fills the table with the others. No entry moves, since a kill could split
     * that.
     */
    private void index() {
        Arrays.fill(table, 0);
        freeCount = 0;
        for (int entry = free.length - 1; entry >= 0; entry--) {
            if (words[entry * WORDS + VERSION] > covered) {
                table[find(words[entry * WORDS + DIGEST_HIGH], words[entry * WORDS + DIGEST_LOW])] = entry + 1;
            } else {
                words[entry * WORDS + VERSION] = 0;
                free[freeCount++] = entry;
            }
        }
    }
}
