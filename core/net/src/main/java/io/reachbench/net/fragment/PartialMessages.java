package io.reachbench.net.fragment;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import io.reachbench.api.Bytes;
import io.reachbench.net.Clock;
import io.reachbench.net.Node;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Joins the messages of any number of senders. When room runs out it drops the one that has been idle longest, whose
 * sender will retry. It allocates only for a message that overlaps another or outgrows the last one's buffer.
 */
public final class PartialMessages {
    public static final int MAX_BYTES = 16 << 20;

    /** Longer than a client's timeout, so that a retry adds to what came before. */
    public static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Charged for each message besides its buffer, which also bounds their number. */
    private static final int ENTRY_BYTES = 512;

    /** A message, and its place in a ring that is ordered by expiry. */
    private static final class Entry {
        final Reassembly reassembly = new Reassembly();
        long key;
        long expiry;
        Entry earlier = this;
        Entry later = this;

        int capacity() {
            return reassembly.message().array().length;
        }
    }

    private final LongObjectMap<Entry> entries = new LongObjectHashMap<>();
    private final Entry ends = new Entry();
    private final Clock clock;
    private final Runnable onDrop;
    private @Nullable Entry spare;
    private int bytes;

    /** For a receiver that drops messages only when room runs out, and does not count them. */
    public PartialMessages() {
        this(() -> 0, () -> {});
    }

    public PartialMessages(Clock clock, Runnable onDrop) {
        this.clock = clock;
        this.onDrop = onDrop;
    }

    /** Mixes one more field into a key for {@link #add}. */
    public static long key(long key, long field) {
        return (key ^ key >>> 32) * 0x9E3779B97F4A7C15L + field;
    }

    /**
     * Returns the message if it is now whole. It is lent until the next call.
     *
     * @param key tells apart the messages that may be under way at once. A clash only costs a retry
     */
    public @Nullable Bytes add(long key, Fragment fragment) {
        Entry entry = fragment.totalBytes > fragment.pieceBytes ? entries.get(key) : null;
        if (entry == null) {
            entry = spare != null && spare.capacity() >= fragment.totalBytes ? spare : new Entry();
            spare = null;
        } else {
            remove(entry);
        }
        if (entry.reassembly.add(fragment)) {
            spare = entry;
            return entry.reassembly.message();
        }
        if (fragment.totalBytes > fragment.pieceBytes) {
            append(key, entry);
            trim();
        }
        return null;
    }

    /** Drops what is too old or too much, and returns when the next message expires. */
    public long trim() {
        for (Entry oldest = ends.later; oldest != ends; oldest = ends.later) {
            if (bytes <= MAX_BYTES && oldest.expiry > clock.nanos()) {
                return oldest.expiry;
            }
            remove(oldest);
            onDrop.run();
        }
        return Node.NEVER;
    }

    private void append(long key, Entry entry) {
        entry.key = key;
        entry.expiry = clock.nanos() + MAX_IDLE_NANOS;
        entry.earlier = ends.earlier;
        entry.later = ends;
        ends.earlier.later = entry;
        ends.earlier = entry;
        entries.put(key, entry);
        bytes += entry.capacity() + ENTRY_BYTES;
    }

    private void remove(Entry entry) {
        entry.earlier.later = entry.later;
        entry.later.earlier = entry.earlier;
        // A spare entry must not keep its former neighbours' buffers alive.
        entry.earlier = entry;
        entry.later = entry;
        entries.remove(entry.key);
        bytes -= entry.capacity() + ENTRY_BYTES;
    }
}
