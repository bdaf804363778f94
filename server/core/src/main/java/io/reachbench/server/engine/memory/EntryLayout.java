package io.reachbench.server.engine.memory;

import static io.reachbench.server.engine.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The layout of an entry: a header, the key, and room for the value it was created with, side by side. What does not
 * fit that room goes to a chain. An entry never moves, and others refer to it by its address. Its shard guards all but
 * the key, which never changes, and the two links of {@link KeyOrder}.
 */
final class EntryLayout {
    static final int MAX_KEY_BYTES = 8 << 10;

    /** The fields of {@link KeyOrder}. */
    static final int LEFT = 0;

    static final int RIGHT = 4;

    /** The fields of {@link SnapshotVersions}. */
    static final int EPOCH = 8;

    static final int OLDER = 12;

    private static final int CHAIN = 16;
    private static final int VALUE_LENGTH = 20;
    private static final int KEY_LENGTH = 24;
    private static final int ROOM = 26;
    private static final int KEY = 28;

    /** The value length of an entry that is removed and not yet freed. */
    private static final int REMOVED = -1;

    /** A bit of ROOM. */
    private static final int DEFERRED = 1 << 15;

    /** A larger value goes wholly to a chain. This bounds what stays taken when a value shrinks. */
    private static final int MAX_ROOM_BYTES = 2000;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final Pages pages;
    private final Chains chains;
    private final Arena arena;

    EntryLayout(PageBudget budget) {
        pages = budget.pages;
        chains = new Chains(budget);
        arena = new Arena(budget);
    }

    /** Returns a new entry, or NONE if there is no room. */
    int create(Bytes key, Bytes value, int epoch, boolean exempt) {
        if (key.length() > MAX_KEY_BYTES) {
            throw new RunFailedException(
                    "the key has " + key.length() + " bytes, and the memory engine's limit is " + MAX_KEY_BYTES);
        }
        int units = Pages.units(KEY + key.length() + (value.length() > MAX_ROOM_BYTES ? 0 : value.length()));
        int room = units * Pages.UNIT_BYTES - KEY - key.length();
        int blocks = blocksBeyond(room, value.length());
        int chain = blocks == 0 ? NONE : chains.lengthen(NONE, blocks, exempt);
        if (blocks > 0 && chain == NONE) {
            return NONE;
        }
        int entry = arena.allocate(units, exempt);
        if (entry == NONE) {
            chains.shorten(chain, blocks);
            return NONE;
        }
        int at = Pages.offset(entry);
        pages.buffer(entry)
                .putInt(at + EPOCH, epoch)
                .putInt(at + OLDER, NONE)
                .putChar(at + KEY_LENGTH, (char) key.length())
                .putChar(at + ROOM, (char) room)
                .put(at + KEY, key.array(), 0, key.length());
        fill(entry, chain, value);
        return entry;
    }

    /** Replaces the value. Returns false, and changes nothing, if there is no room. */
    boolean write(int entry, Bytes value, boolean exempt) {
        int room = room(pages.buffer(entry), Pages.offset(entry));
        int chain = pages.getInt(entry, CHAIN);
        int more = blocksBeyond(room, value.length()) - blocksBeyond(room, pages.getInt(entry, VALUE_LENGTH));
        if (more < 0) {
            chain = chains.shorten(chain, -more);
        } else if (more > 0) {
            chain = chains.lengthen(chain, more, exempt);
            if (chain == NONE) {
                return false;
            }
        }
        fill(entry, chain, value);
        return true;
    }

    /** Frees the chain. The entry then has no value until the next {@link #write}. */
    void removeValue(int entry) {
        int blocks = blocksBeyond(room(pages.buffer(entry), Pages.offset(entry)), pages.getInt(entry, VALUE_LENGTH));
        if (blocks > 0) {
            pages.putInt(entry, CHAIN, chains.shorten(pages.getInt(entry, CHAIN), blocks));
        }
        pages.putInt(entry, VALUE_LENGTH, REMOVED);
    }

    boolean hasValue(int entry) {
        return pages.getInt(entry, VALUE_LENGTH) != REMOVED;
    }

    /** Frees an entry that has no value, and to which nothing refers. */
    void free(int entry) {
        ByteBuffer buffer = pages.buffer(entry);
        int at = Pages.offset(entry);
        arena.free(entry, Pages.units(KEY + buffer.getChar(at + KEY_LENGTH) + room(buffer, at)));
    }

    /** Whether the entry is on its shard's list of those to free when snapshots close. */
    boolean isDeferred(int entry) {
        return (pages.buffer(entry).getChar(Pages.offset(entry) + ROOM) & DEFERRED) != 0;
    }

    void setDeferred(int entry, boolean deferred) {
        ByteBuffer buffer = pages.buffer(entry);
        int at = Pages.offset(entry);
        buffer.putChar(at + ROOM, (char) (room(buffer, at) | (deferred ? DEFERRED : 0)));
    }

    /** Fills {@code value} and returns true if the entry has one. */
    boolean readValue(int entry, Bytes value) {
        ByteBuffer buffer = pages.buffer(entry);
        int at = Pages.offset(entry);
        int length = buffer.getInt(at + VALUE_LENGTH);
        if (length == REMOVED) {
            return false;
        }
        int inline = Math.min(length, room(buffer, at));
        byte[] target = value.resize(length);
        buffer.get(at + KEY + buffer.getChar(at + KEY_LENGTH), target, 0, inline);
        if (length > inline) {
            chains.read(buffer.getInt(at + CHAIN), target, inline, length);
        }
        return true;
    }

    void readKey(int entry, Bytes key) {
        ByteBuffer buffer = pages.buffer(entry);
        int at = Pages.offset(entry);
        int length = buffer.getChar(at + KEY_LENGTH);
        buffer.get(at + KEY, key.resize(length), 0, length);
    }

    /** Orders the entry's key against {@code key}, by unsigned bytes. */
    int compare(int entry, Bytes key) {
        ByteBuffer buffer = pages.buffer(entry);
        int start = Pages.offset(entry) + KEY;
        int length = buffer.getChar(start - KEY + KEY_LENGTH);
        int common = Math.min(length, key.length());
        byte[] other = key.array();
        int i = 0;
        while (i + Long.BYTES <= common && buffer.getLong(start + i) == (long) WORDS.get(other, i)) {
            i += Long.BYTES;
        }
        for (; i < common; i++) {
            int order = Byte.compareUnsigned(buffer.get(start + i), other[i]);
            if (order != 0) {
                return order;
            }
        }
        return length - key.length();
    }

    private void fill(int entry, int chain, Bytes value) {
        ByteBuffer buffer = pages.buffer(entry);
        int at = Pages.offset(entry);
        int inline = Math.min(value.length(), room(buffer, at));
        buffer.putInt(at + CHAIN, chain)
                .putInt(at + VALUE_LENGTH, value.length())
                .put(at + KEY + buffer.getChar(at + KEY_LENGTH), value.array(), 0, inline);
        chains.write(chain, value.array(), inline, value.length());
    }

    private static int blocksBeyond(int room, int length) {
        return length <= room ? 0 : Chains.blocksFor(length - room);
    }

    private static int room(ByteBuffer buffer, int at) {
        return buffer.getChar(at + ROOM) & ~DEFERRED;
    }
}
