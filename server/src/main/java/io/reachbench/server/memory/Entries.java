package io.reachbench.server.memory;

import static io.reachbench.server.memory.Pages.NONE;

import io.reachbench.api.Bytes;
import io.reachbench.api.RunFailedException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The layout of an entry: a header, the key, and room for the value it was created with, side by side. What does not
 * fit that room goes to a chain. An engine never removes a key, so an entry never moves, and others refer to it by its
 * address. Its shard guards all but the key, which never changes, and the two links of {@link KeyOrder}.
 */
final class Entries {
    static final int MAX_KEY_BYTES = 8 << 10;

    /** The fields of {@link KeyOrder}. */
    static final int LEFT = 0;

    static final int RIGHT = 4;

    /** The fields of {@link History}. */
    static final int EPOCH = 8;

    static final int OLDER = 12;

    private static final int CHAIN = 16;
    private static final int VALUE_LENGTH = 20;
    private static final int KEY_LENGTH = 24;
    private static final int ROOM = 26;
    private static final int KEY = 28;

    /** A larger value goes wholly to a chain. This bounds what stays taken when a value shrinks. */
    private static final int MAX_ROOM_BYTES = 2000;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final Account account;
    private final Pages pages;
    private final Chains chains;
    private int unused = NONE;
    private int unusedUnits;

    Entries(Account account) {
        this.account = account;
        pages = account.pages;
        chains = new Chains(account);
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
        int entry = allocate(units, exempt);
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
        int room = pages.buffer(entry).getChar(Pages.offset(entry) + ROOM);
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

    void readValue(int entry, Bytes value) {
        ByteBuffer buffer = pages.buffer(entry);
        int at = Pages.offset(entry);
        int length = buffer.getInt(at + VALUE_LENGTH);
        int inline = Math.min(length, buffer.getChar(at + ROOM));
        byte[] target = value.resize(length);
        buffer.get(at + KEY + buffer.getChar(at + KEY_LENGTH), target, 0, inline);
        if (length > inline) {
            chains.read(buffer.getInt(at + CHAIN), target, inline, length);
        }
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
        int inline = Math.min(value.length(), buffer.getChar(at + ROOM));
        buffer.putInt(at + CHAIN, chain)
                .putInt(at + VALUE_LENGTH, value.length())
                .put(at + KEY + buffer.getChar(at + KEY_LENGTH), value.array(), 0, inline);
        chains.write(chain, value.array(), inline, value.length());
    }

    private static int blocksBeyond(int room, int length) {
        return length <= room ? 0 : Chains.blocksFor(length - room);
    }

    private synchronized int allocate(int units, boolean exempt) {
        if (units > unusedUnits) {
            int page = account.take(exempt);
            if (page == NONE) {
                return NONE;
            }
            unused = page;
            unusedUnits = Pages.PAGE_UNITS;
        }
        int entry = unused;
        unused += units;
        unusedUnits -= units;
        return entry;
    }
}
