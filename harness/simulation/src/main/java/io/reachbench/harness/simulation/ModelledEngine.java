package io.reachbench.harness.simulation;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.rack.Packet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A simulated server's engine. Its entries are in memory, its commits go to a {@link ModelledDisk}, and a crash loses nothing. */
final class ModelledEngine implements Engine {
    /** Fills in the record that the load stored under a key. */
    interface LoadedRecord {
        void fill(Bytes key, Bytes value);
    }

    private final Engine entries;
    private final @Nullable RecordOutlines outlines;
    private final @Nullable LoadedRecord loaded;
    private @Nullable ModelledDisk disk;

    /**
     * @param outlines takes the records in place of {@code entries}, which keeps only the server's own
     * @param loaded stands for the load, so that a key that was never written has a record. Scans see neither
     */
    ModelledEngine(Engine entries, @Nullable RecordOutlines outlines, @Nullable LoadedRecord loaded) {
        this.entries = entries;
        this.outlines = outlines;
        this.loaded = loaded;
    }

    /** Commits go to this disk from now on. */
    ModelledEngine on(ModelledDisk newDisk) {
        disk = newDisk;
        return this;
    }

    @Override
    public boolean get(Bytes key, Bytes value) {
        if ((outlines != null && isRecord(key)) ? outlines.get(key, value) : entries.get(key, value)) {
            return true;
        }
        if (loaded == null || !isRecord(key)) {
            return false;
        }
        loaded.fill(key, value);
        return true;
    }

    @Override
    public void put(Bytes key, Bytes value) {
        noteWrite();
        try {
            if (outlines != null && isRecord(key)) {
                outlines.put(key, value);
            } else {
                entries.put(key, value);
            }
        } catch (RunFailedException e) {
            // The server would take this kind for its engine's fault, and carry on.
            throw new BadInputException("the simulated servers' records do not fit in memory: " + e.getMessage(), e);
        }
    }

    /** A loaded record would come back if its tombstone went. */
    @Override
    public boolean remove(Bytes key) {
        if (isRecord(key) && (loaded != null || outlines != null)) {
            return false;
        }
        noteWrite();
        return entries.remove(key);
    }

    @Override
    public void scan(Bytes from, Visitor visitor) {
        entries.scan(from, visitor);
    }

    @Override
    public Snapshot snapshot() {
        return entries.snapshot();
    }

    @Override
    public long startCommit(Runnable onEnd) {
        return Objects.requireNonNull(disk).startCommit(onEnd);
    }

    @Override
    public boolean isCommitted(long ticket) {
        return Objects.requireNonNull(disk).isCommitted(ticket);
    }

    /** Virtual time cannot pass within a call. */
    @Override
    public void commit() {}

    @Override
    public void sync() {}

    @Override
    public void close() {
        entries.close();
    }

    private void noteWrite() {
        if (disk != null) {
            disk.noteWrite();
        }
    }

    private static boolean isRecord(Bytes key) {
        return Packet.isRecordKey(key.array(), key.length());
    }
}
