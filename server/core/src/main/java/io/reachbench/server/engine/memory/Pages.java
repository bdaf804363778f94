package io.reachbench.server.engine.memory;

import io.reachbench.api.RunFailedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The direct memory of one process's engines, handed out in pages of one size, so that any page can serve any purpose next.
 *
 * <p>An address is an unsigned int that counts 16-byte units, and is never {@link #NONE}. A page is known by its first
 * address. Taking and releasing pages is thread-safe. Whoever holds a page guards its content.
 */
final class Pages {
    static final int NONE = 0;
    static final int UNIT_BYTES = 16;
    static final int PAGE_BYTES = 16 << 10;
    static final int PAGE_UNITS = PAGE_BYTES / UNIT_BYTES;

    private static final int CHUNK_SHIFT = 18;
    private static final int CHUNK_UNITS = 1 << CHUNK_SHIFT;
    private static final int CHUNK_PAGES = CHUNK_UNITS / PAGE_UNITS;

    private final long limitBytes;
    private final ByteBuffer[] chunks = new ByteBuffer[1 << (Integer.SIZE - CHUNK_SHIFT)];
    private final long[][] tags = new long[chunks.length][];
    private int chunkCount;
    private int firstFree = NONE;
    private long inUse;
    private boolean jvmIsFull;

    Pages(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** The units that hold so many bytes. */
    static int units(int bytes) {
        return (bytes + UNIT_BYTES - 1) / UNIT_BYTES;
    }

    static int pageOf(int address) {
        return address & -PAGE_UNITS;
    }

    /** Where the address lies in its {@link #buffer}. */
    static int offset(int address) {
        return (address & (CHUNK_UNITS - 1)) * UNIT_BYTES;
    }

    /** Threads share it, so use only its absolute methods. */
    ByteBuffer buffer(int address) {
        return chunks[address >>> CHUNK_SHIFT];
    }

    int getInt(int address, int field) {
        return buffer(address).getInt(offset(address) + field);
    }

    void putInt(int address, int field, int value) {
        buffer(address).putInt(offset(address) + field, value);
    }

    /** A number kept with each page, for its holder's bookkeeping. */
    long tag(int page) {
        return tags[page >>> CHUNK_SHIFT][offset(page) / PAGE_BYTES];
    }

    void tag(int page, long word) {
        tags[page >>> CHUNK_SHIFT][offset(page) / PAGE_BYTES] = word;
    }

    /**
     * Takes a page of arbitrary content, or returns {@link #NONE} if there is no room.
     *
     * @param exempt whether the limit does not apply
     */
    synchronized int take(boolean exempt) {
        if ((!exempt && (inUse + 1) * PAGE_BYTES > limitBytes) || (firstFree == NONE && !grow())) {
            return NONE;
        }
        int page = firstFree;
        firstFree = (int) tag(page);
        inUse++;
        return page;
    }

    synchronized void release(int page) {
        inUse--;
        addFree(page);
    }

    /** Says why {@link #take} found no room. */
    synchronized RunFailedException refusal() {
        return new RunFailedException(
                jvmIsFull
                        ? "the memory engine is full: the JVM has no more direct memory; store less, or raise "
                                + "-XX:MaxDirectMemorySize in JAVA_OPTS"
                        : "the memory engine is full: it has reached memory.limit=" + (limitBytes >> 20)
                                + "MB; raise that, or store fewer or smaller records");
    }

    /** Leaves the memory to the garbage collector, even if someone keeps an engine for its counters. */
    @SuppressWarnings("NullAway")
    synchronized void close() {
        Arrays.fill(chunks, null);
    }

    private boolean grow() {
        // The JVM collects garbage and waits for half a second before it refuses, so it is asked only once.
        if (jvmIsFull || chunkCount == chunks.length) {
            return false;
        }
        try {
            tags[chunkCount] = new long[CHUNK_PAGES];
            chunks[chunkCount] =
                    ByteBuffer.allocateDirect(CHUNK_UNITS * UNIT_BYTES).order(ByteOrder.nativeOrder());
        } catch (OutOfMemoryError e) {
            jvmIsFull = true;
            return false;
        }
        for (int i = CHUNK_PAGES - 1; i >= (chunkCount == 0 ? 1 : 0); i--) {
            addFree((chunkCount << CHUNK_SHIFT) | (i * PAGE_UNITS));
        }
        chunkCount++;
        return true;
    }

    private void addFree(int page) {
        tag(page, firstFree);
        firstFree = page;
    }
}
