package io.reachbench.client.udp;

import io.reachbench.net.control.Blob;
import io.reachbench.net.control.SlotRecord;
import io.reachbench.net.wire.Packet;
import io.reachbench.net.wire.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Each key's highest record that this client got from a dirty slot, kept until a snapshot covers it. If the switch dies
 * first, these are the only copies. Every absorbed write comes here, so the records lie in flat arrays: keeping a known
 * key's allocates nothing, and follows no pointer.
 */
final class PreservedRecords {
    /** With this many, the client asks for a snapshot. With twice as many, it stops sending until it has one. */
    static final int SOFT_LIMIT = 200_000;

    // A record's words. Its length is negative if it is deleted.
    private static final int DIGEST_HIGH = 0;
    private static final int DIGEST_LOW = 1;
    private static final int VERSION = 2;
    private static final int LENGTH = 3;
    private static final int WORDS = 4;

    /** An open-addressed table of the records' numbers, plus one. It has two places for each. */
    private int[] table = new int[16];

    private long[] words = new long[table.length / 2 * WORDS];
    private Blob[] keys = new Blob[table.length / 2];
    private byte[] values = new byte[0];

    /** The room that each value has. */
    private int width;

    private int size;
    private long covered;
    private long highest;

    void keep(Request request, long version, int shape, byte[] value, int offset, int length) {
        if (version <= covered || length > Packet.MAX_INLINE_BYTES) {
            return;
        }
        if (size == keys.length || length > width) {
            rebuild(size == keys.length ? 2 * size : keys.length, Math.max(width, (length + 15) & -16));
        }
        int place = find(request.digestHigh, request.digestLow);
        if (table[place] == 0) {
            words[size * WORDS + DIGEST_HIGH] = request.digestHigh;
            words[size * WORDS + DIGEST_LOW] = request.digestLow;
            words[size * WORDS + VERSION] = 0;
            keys[size] = Blob.of(request.key());
            table[place] = ++size;
        }
        int record = table[place] - 1;
        if (version > words[record * WORDS + VERSION]) {
            words[record * WORDS + VERSION] = version;
            words[record * WORDS + LENGTH] = shape == Shape.ABSENT ? -1 : length;
            System.arraycopy(value, offset, values, record * width, length);
            highest = Math.max(highest, version);
        }
    }

    /** Drops the records up to {@code version}, which the servers now have. */
    void cover(long version) {
        if (version > covered) {
            covered = version;
            rebuild(keys.length, width);
        }
    }

    /** Removes every record and returns them. */
    List<SlotRecord> takeAll() {
        List<SlotRecord> records = new ArrayList<>(size);
        for (int record = 0; record < size; record++) {
            int length = (int) words[record * WORDS + LENGTH];
            Blob value = Blob.of(values, record * width, Math.max(0, length));
            records.add(new SlotRecord(keys[record], words[record * WORDS + VERSION], length < 0, value));
        }
        cover(highest);
        return records;
    }

    int size() {
        return size;
    }

    /** The version that a snapshot must reach to cover them all. */
    long highest() {
        return highest;
    }

    /** The place in the table that has the key's record, or else the free one where it belongs. */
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

    /** Moves the records that are not covered to the front. */
    private void rebuild(int capacity, int newWidth) {
        byte[] oldValues = values;
        if (capacity != keys.length || newWidth != width) {
            table = new int[2 * capacity];
            words = Arrays.copyOf(words, capacity * WORDS);
            keys = Arrays.copyOf(keys, capacity);
            values = new byte[capacity * newWidth];
        }
        Arrays.fill(table, 0);
        int kept = 0;
        for (int record = 0; record < size; record++) {
            if (words[record * WORDS + VERSION] > covered) {
                System.arraycopy(words, record * WORDS, words, kept * WORDS, WORDS);
                System.arraycopy(oldValues, record * width, values, kept * newWidth, width);
                keys[kept] = keys[record];
                int place = find(words[kept * WORDS + DIGEST_HIGH], words[kept * WORDS + DIGEST_LOW]);
                table[place] = ++kept;
            }
        }
        size = kept;
        width = newWidth;
    }
}
