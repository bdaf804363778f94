package io.reachbench.server.rack;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Engine;
import io.reachbench.api.RunFailedException;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.RecordFolder;
import io.reachbench.protocol.control.RecordHolder;
import io.reachbench.server.store.MetadataEntries;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The clients that may hold records, which the first server stores for the controller. Their keys are those
 * of {@link MetadataEntries}.
 *
 * <p>An entry is the format (1 byte), the epoch (4) and sequence (8) of its last change, the client (8), the folder's id (8),
 * and the machine and the path as {@link DataOutputStream#writeUTF} gives them.
 */
public record HolderList(Engine engine) {
    private static final int FORMAT = 1;
    private static final byte HOLDER = 'H';
    private static final Bytes LENGTH_KEY = Bytes.of("\0N");

    private record Entry(int epoch, long sequence, RecordHolder holder) {}

    /** The holders from an index on, in order. */
    public Stream<RecordHolder> from(int firstIndex) {
        return IntStream.range(Math.max(0, firstIndex), length())
                .mapToObj(index -> read(index).holder())
                .filter(holder -> !holder.isVacant());
    }

    /** For a binding without a controller, which could neither replay those records nor order its own writes after them. */
    public void requireEmpty() {
        from(0).findFirst().ifPresent(holder -> {
            throw new BadInputException(
                    "the rack that last used this data was not stopped in order, so its clients may have acknowledged writes in "
                            + holder.folder()
                            + " that the servers lack. To store them, open the data once with a switch: `bin/ycsb shell nocache </dev/null` with the same properties");
        });
    }

    void store(Message.StoreHolder change) {
        RecordHolder holder = change.holder();
        Entry stored = read(holder.index());
        if (change.epoch() < stored.epoch()
                || (change.epoch() == stored.epoch() && change.sequence() <= stored.sequence())) {
            return;
        }
        if (holder.index() >= length()) {
            Bytes length = new Bytes();
            BigEndian.putInt(length.resize(Integer.BYTES), 0, holder.index() + 1);
            engine.put(LENGTH_KEY, length);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            out.writeInt(change.epoch());
            out.writeLong(change.sequence());
            out.writeLong(holder.client());
            out.writeLong(holder.folder().id());
            out.writeUTF(holder.folder().machine());
            out.writeUTF(holder.folder().path());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        engine.put(key(holder.index()), new Bytes().set(bytes.toByteArray()));
    }

    private int length() {
        Bytes value = new Bytes();
        return engine.get(LENGTH_KEY, value) ? BigEndian.getInt(value.array(), 0) : 0;
    }

    private Entry read(int index) {
        Bytes value = new Bytes();
        if (!engine.get(key(index), value)) {
            return new Entry(0, 0, RecordHolder.vacant(index));
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(value.toArray()))) {
            int format = in.readByte();
            if (format != FORMAT) {
                throw new RunFailedException("the list of clients has format " + format
                        + ", from a later release; this one reads format " + FORMAT);
            }
            return new Entry(
                    in.readInt(),
                    in.readLong(),
                    new RecordHolder(
                            index, in.readLong(), new RecordFolder(in.readLong(), in.readUTF(), in.readUTF())));
        } catch (IOException e) {
            throw new RunFailedException("entry " + index + " of the list of clients is damaged", e);
        }
    }

    private Bytes key(int index) {
        return new MetadataEntries(engine).key(HOLDER, index);
    }
}
