package io.reachbench.client.udp;

import io.reachbench.api.Bytes;
import io.reachbench.net.control.Blob;
import io.reachbench.net.control.SlotRecord;
import io.reachbench.net.wire.Packet;
import io.reachbench.net.wire.Shape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Each key's highest record that this client got from a dirty slot, kept until a snapshot covers it. If the switch dies
 * first, these are the only copies. An open-addressed table, so that keeping a known key's record allocates nothing.
 */
final class PreservedRecords {
    /** With this many, the client asks for a snapshot. With twice as many, it stops sending until it has one. */
    static final int SOFT_LIMIT = 200_000;

    private static final class Entry {
        final long digestHigh;
        final long digestLow;
        final Blob key;
        final Bytes value = new Bytes();
        long version;
        boolean deleted;

        Entry(Request request) {
            digestHigh = request.digestHigh;
            digestLow = request.digestLow;
            key = Blob.of(request.key());
        }
    }

    private @Nullable Entry[] table = new Entry[16];
    private int size;
    private long covered;
    private long highest;

    void keep(Request request, long version, int shape, byte[] value, int offset, int length) {
        if (version <= covered || length > Packet.MAX_INLINE_BYTES) {
            return;
        }
        int at = find(request.digestHigh, request.digestLow);
        Entry entry = table[at];
        if (entry == null) {
            entry = new Entry(request);
            table[at] = entry;
            size++;
        }
        if (version > entry.version) {
            entry.version = version;
            entry.deleted = shape == Shape.ABSENT;
            entry.value.set(value, offset, length);
            highest = Math.max(highest, version);
        }
        if (2 * size > table.length) {
            rebuild(2 * table.length);
        }
    }

    /** Drops the records up to {@code version}, which the servers now have. */
    void cover(long version) {
        if (version > covered) {
            covered = version;
            rebuild(table.length);
        }
    }

    /** Removes every record and returns them. */
    List<SlotRecord> takeAll() {
        List<SlotRecord> records = new ArrayList<>(size);
        for (Entry entry : table) {
            if (entry != null) {
                records.add(new SlotRecord(entry.key, entry.version, entry.deleted, Blob.of(entry.value)));
            }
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

    private int find(long digestHigh, long digestLow) {
        int at = (int) digestLow & (table.length - 1);
        for (Entry entry = table[at]; entry != null; entry = table[at]) {
            if (entry.digestLow == digestLow && entry.digestHigh == digestHigh) {
                break;
            }
            at = (at + 1) & (table.length - 1);
        }
        return at;
    }

    private void rebuild(int capacity) {
        @Nullable Entry[] old = table;
        table = new Entry[capacity];
        size = 0;
        for (Entry entry : old) {
            if (entry != null && entry.version > covered) {
                table[find(entry.digestHigh, entry.digestLow)] = entry;
                size++;
            }
        }
    }
}
