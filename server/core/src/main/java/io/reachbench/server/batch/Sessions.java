package io.reachbench.server.batch;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.server.store.MetadataEntries;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the last batch of writes on each lane of each client, in the engine, so that it is committed with them.
 *
 * <p>Sessions are numbered as they open, and each reuses the slot of the oldest once all are taken. That bounds
 * the state without a clock. A client that lost its slot is told so, and opens another session.
 */
public final class Sessions {
    /** How many sessions can be in use at once. */
    public static final int MAX_OPEN = 1024;

    // The kinds of metadata entry.
    private static final byte NEWEST = 'N';
    private static final byte SLOT = 'S';
    private static final byte LANE = 'B';

    private static final class Slot {
        final long session;
        final long client;
        /** By lane. -1 until it is loaded. */
        long[] lastIds = new long[0];

        Slot(long session, long client) {
            this.session = session;
            this.client = client;
        }
    }

    private final MetadataEntries entries;
    private final @Nullable Slot[] slots;
    private long newest;

    public Sessions(Engine engine, int slotCount) {
        entries = new MetadataEntries(engine);
        slots = new Slot[slotCount];
    }

    /** Returns the new session's number. */
    public long open(long client) {
        long session = (newest == 0 ? entries.load(NEWEST, 0) : newest) + 1;
        entries.store(NEWEST, 0, session, 0);
        entries.store(SLOT, index(session, 0), session, client);
        // Not left to be read back, because an engine may store nothing.
        newest = session;
        slots[slotOf(session)] = new Slot(session, client);
        return session;
    }

    /** Drops what is cached, so that it is read from the engine again. */
    void forget() {
        newest = 0;
        Arrays.fill(slots, null);
    }

    /** Compares the client too, because a server that lost its data hands out the same session numbers again. */
    boolean isOpen(long session, long client) {
        return session > 0 && slot(session).session == session && slot(session).client == client;
    }

    /** The id of the last batch that wrote on this lane of an open session, or 0. */
    long lastId(long session, int lane) {
        Slot slot = slot(session);
        if (lane >= slot.lastIds.length) {
            int known = slot.lastIds.length;
            slot.lastIds = Arrays.copyOf(slot.lastIds, 2 * lane + 1);
            Arrays.fill(slot.lastIds, known, slot.lastIds.length, -1);
        }
        if (slot.lastIds[lane] < 0) {
            slot.lastIds[lane] = entries.load(LANE, index(session, lane)) == session ? entries.second() : 0;
        }
        return slot.lastIds[lane];
    }

    /** Call after {@link #lastId}, and right after the batch's puts, so that a crash keeps both or neither. */
    void storeResults(long session, int lane, long id, Bytes results) {
        entries.store(LANE, index(session, lane), session, id, results);
        slot(session).lastIds[lane] = id;
    }

    /** Fills {@code results} with the results that were last stored for the lane. */
    void loadResults(long session, int lane, Bytes results) {
        entries.load(LANE, index(session, lane));
        entries.copyRest(results);
    }

    private Slot slot(long session) {
        Slot slot = slots[slotOf(session)];
        if (slot == null) {
            slot = new Slot(entries.load(SLOT, index(session, 0)), entries.second());
            slots[slotOf(session)] = slot;
        }
        return slot;
    }

    private int slotOf(long session) {
        return (int) (session % slots.length);
    }

    private int index(long session, int lane) {
        return slotOf(session) << 16 | lane;
    }
}
