package io.reachbench.server.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.Blob;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.rack.RecordShape;
import io.reachbench.server.store.StoredRecord;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The records that a server holds for other partitions, because the switch sent their writes here. They are committed
 * like its own, under keys that no scan reaches.
 *
 * <p>A copy counts only in the period in which it was stored. A design brings its acknowledged writes home before each
 * cut, and a recovery does so before each epoch, so the copies of earlier periods can go.
 *
 * <p>An entry's key is a zero byte, {@code K} and the record's key. Its value is the format (1 byte), the period (8) and
 * the {@link StoredRecord}. It is empty if the engine could not remove it.
 */
public final class Copies {
    static final int MAX_COPIES = 100_000;

    private static final byte FORMAT = 1;
    private static final int RECORD_AT = 1 + Long.BYTES;
    private static final Bytes PREFIX = Bytes.of("\0K");

    private record Held(long period, long version) {}

    private final Engine engine;
    private final NavigableMap<Blob, Held> index = new TreeMap<>();
    private final Bytes entryKey = new Bytes();
    private final Bytes entry = new Bytes();
    private final StoredRecord record = new StoredRecord();

    public Copies(Engine engine) {
        this.engine = engine;
        engine.scan(PREFIX, this::addToIndex);
    }

    /** For a binding without a controller, which could not bring them home. */
    public void requireEmpty() {
        if (!index.isEmpty()) {
            throw new BadInputException(
                    "the rack that last used this data was not stopped in order, so a server may have"
                            + " acknowledged writes of other partitions. To store them, open the data once with a switch:"
                            + " `bin/ycsb shell nocache </dev/null` with the same properties");
        }
    }

    /** The copy, valid until the next call. Throws {@link RunFailedException} if this period has none. */
    StoredRecord read(Bytes key, long period) {
        Blob name = Blob.of(key);
        Held held = index.get(name);
        if (held == null || held.period() != period) {
            throw new RunFailedException("the switch sent a read to a server that has no copy of its key");
        }
        return load(name, held);
    }

    /** Stores a copy unless this period has one that is at least as new, and returns the version that is held now. */
    long write(Bytes key, long period, StoredRecord copy) {
        Blob name = Blob.of(key);
        Held held = index.get(name);
        if (held == null && index.size() >= MAX_COPIES) {
            throw new RunFailedException("a server holds its limit of " + MAX_COPIES
                    + " copies. Snapshots remove them: set snapshot.period");
        } else if (held != null && held.period() > period) {
            throw tooLate();
        } else if (held != null && held.period() == period && held.version() >= copy.version()) {
            return held.version();
        }
        BigEndian.putLong(entry.clear().append(FORMAT).resize(RECORD_AT), 1, period);
        engine.put(entryKey(name), entry.append(copy.bytes()));
        index.put(name, new Held(period, copy.version()));
        return copy.version();
    }

    static RunFailedException tooLate() {
        return new RunFailedException("a write for another partition arrived after the next cut");
    }

    /** Answers from a copy of any period. A piece past the end of a copy that has shrunk is its first. */
    Message piece(Message.ReadCopy read) {
        Map.Entry<Blob, Held> first = index.ceilingEntry(read.from());
        if (first == null) {
            return new Message.Done();
        }
        int total = load(first.getKey(), first.getValue()).contentLength();
        int offset = read.offset() > 0 && read.offset() < total ? read.offset() : 0;
        Blob bytes = Blob.of(
                record.array(), StoredRecord.CONTENT + offset, Math.min(Message.Piece.MAX_BYTES, total - offset));
        return new Message.Piece(first.getKey(), record.version(), record.shape(), total, offset, bytes);
    }

    void removeBefore(long period) {
        index.entrySet().removeIf(copy -> {
            boolean old = copy.getValue().period() < period;
            if (old && !engine.remove(entryKey(copy.getKey()))) {
                engine.put(entryKey, entry.clear());
            }
            return old;
        });
    }

    private StoredRecord load(Blob key, Held held) {
        if (!engine.get(entryKey(key), entry)) {
            // The null engine stores nothing.
            return record.start(held.version(), RecordShape.ABSENT);
        }
        record.bytes().set(entry.array(), RECORD_AT, entry.length() - RECORD_AT);
        return record;
    }

    private boolean addToIndex(Bytes key, Bytes value) {
        int prefix = PREFIX.length();
        if (key.length() <= prefix || !Arrays.equals(key.array(), 0, prefix, PREFIX.array(), 0, prefix)) {
            return false;
        } else if (value.length() == 0) {
            return true;
        } else if (value.array()[0] != FORMAT) {
            throw new RunFailedException("a server's copies have format " + value.array()[0]
                    + ", from a later release; this one reads format " + FORMAT);
        }
        index.put(
                Blob.of(key.array(), prefix, key.length() - prefix),
                new Held(BigEndian.getLong(value.array(), 1), BigEndian.getLong(value.array(), RECORD_AT)));
        return true;
    }

    private Bytes entryKey(Blob key) {
        return entryKey.set(PREFIX).append(key.array(), 0, key.length());
    }
}
