package io.reachbench.server.batch;

import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.protocol.BigEndian;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the last batch of writes on each lane of each client, in the engine, so that it is committed with them.
 *
 * <p>Sessions are numbered as they open, and each takes the seat of the one that opened a full round before. That bounds
 * the state without a clock. A client that lost its seat is told so, and opens another session.
 */
public final class Sessions {
    /** How many sessions can be in use at once. */
    public static final int SEATS = 1024;

    // These follow a zero byte, as do the keys of the server's ledger.
    private static final byte NEWEST = 'N';
    private static final byte SEAT = 'S';
    private static final byte LANE = 'B';
    private static final int ENTRY_BYTES = 16;

    private static final class Seat {
        final long session;
        final long client;
        /** By lane. -1 until it is loaded. */
        long[] lastIds = new long[0];

        Seat(long session, long client) {
            this.session = session;
            this.client = client;
        }
    }

    private final Engine engine;
    private final @Nullable Seat[] seats;
    private final Bytes key = new Bytes();
    private final Bytes value = new Bytes();
    private long newest;

    public Sessions(Engine engine, int seatCount) {
        this.engine = engine;
        seats = new Seat[seatCount];
    }

    /** Returns the new session's number. */
    public long open(long client) {
        long session = (newest == 0 ? load(NEWEST, 0, 0) : newest) + 1;
        engine.put(key(NEWEST, 0, 0), entry(session, 0));
        engine.put(key(SEAT, session, 0), entry(session, client));
        // Not left to be read back, because an engine may store nothing.
        newest = session;
        seats[seatOf(session)] = new Seat(session, client);
        return session;
    }

    /** Drops what is cached, so that it is read from the engine again. */
    void forget() {
        newest = 0;
        Arrays.fill(seats, null);
    }

    /** The client's own number tells it from another that got the same session from an engine since lost. */
    boolean isOpen(long session, long client) {
        return session > 0 && seat(session).session == session && seat(session).client == client;
    }

    /** The id of the last batch that wrote on this lane of an open session, or 0. */
    long lastId(long session, int lane) {
        Seat seat = seat(session);
        if (lane >= seat.lastIds.length) {
            int known = seat.lastIds.length;
            seat.lastIds = Arrays.copyOf(seat.lastIds, 2 * lane + 1);
            Arrays.fill(seat.lastIds, known, seat.lastIds.length, -1);
        }
        if (seat.lastIds[lane] < 0) {
            seat.lastIds[lane] = load(LANE, session, lane) == session ? second() : 0;
        }
        return seat.lastIds[lane];
    }

    /** Call after {@link #lastId}, and right after the batch's puts, so that a crash keeps both or neither. */
    void note(long session, int lane, long id, Bytes verdict) {
        engine.put(key(LANE, session, lane), entry(session, id).append(verdict));
        seat(session).lastIds[lane] = id;
    }

    /** Fills {@code verdict} with what was noted last. */
    void recall(long session, int lane, Bytes verdict) {
        load(LANE, session, lane);
        verdict.set(value.array(), ENTRY_BYTES, value.length() - ENTRY_BYTES);
    }

    private Seat seat(long session) {
        Seat seat = seats[seatOf(session)];
        if (seat == null) {
            seat = new Seat(load(SEAT, session, 0), second());
            seats[seatOf(session)] = seat;
        }
        return seat;
    }

    private int seatOf(long session) {
        return (int) (session % seats.length);
    }

    /** Leaves the entry in {@code value}, zeros if there is none, and returns its first number. */
    private long load(byte kind, long session, int lane) {
        if (!engine.get(key(kind, session, lane), value)) {
            entry(0, 0);
        }
        return BigEndian.getLong(value.array(), 0);
    }

    private long second() {
        return BigEndian.getLong(value.array(), Long.BYTES);
    }

    private Bytes entry(long first, long second) {
        BigEndian.putLong(value.resize(ENTRY_BYTES), 0, first);
        BigEndian.putLong(value.array(), Long.BYTES, second);
        return value;
    }

    private Bytes key(byte kind, long session, int lane) {
        BigEndian.putInt(key.clear().append((byte) 0).append(kind).resize(6), 2, seatOf(session) << 16 | lane);
        return key;
    }
}
