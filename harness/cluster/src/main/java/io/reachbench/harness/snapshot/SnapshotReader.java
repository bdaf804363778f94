package io.reachbench.harness.snapshot;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import io.reachbench.text.FileErrors;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.function.Uncheck;

/** Reads a {@link SnapshotFormat snapshot file} one record at a time. Every refusal is a {@link BadInputException}. */
final class SnapshotReader implements AutoCloseable {
    private final Path file;
    private final CRC32C checksum = new CRC32C();
    private final DataInputStream in;
    private final Bytes name = new Bytes();
    private final Row row = new Row();
    private Instant taken = Instant.EPOCH;
    private String table = "";
    private boolean begun;
    private long records;
    private int roomLeft;

    SnapshotReader(Path file) {
        this.file = file;
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw refusal("it is not an ordinary file");
        }
        try {
            in = new DataInputStream(new CheckedInputStream(
                    new BufferedInputStream(Files.newInputStream(file), SnapshotFormat.BUFFER_BYTES), checksum));
        } catch (IOException e) {
            throw refusal(FileErrors.reason(e));
        }
    }

    static boolean looksLikeOne(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream start = Files.newInputStream(file)) {
            byte[] bytes = start.readNBytes(SnapshotFormat.MAGIC.length);
            return bytes.length == 0 || Arrays.equals(bytes, SnapshotFormat.MAGIC);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Moves to the next record. Returns false at the end, and only then is it known that the records were sound. */
    boolean next() {
        try {
            if (!begun) {
                begun = true;
                readHeader();
            }
            int tag = in.readUnsignedByte();
            roomLeft = SnapshotFormat.MAX_RECORD_BYTES;
            if (tag == SnapshotFormat.TABLE) {
                table = string(name).toString();
                tag = in.readUnsignedByte();
            }
            if (tag == SnapshotFormat.RECORD) {
                readRecord();
                return true;
            }
            require(tag == SnapshotFormat.END && in.readLong() == records);
            int expected = (int) checksum.getValue();
            require(in.readInt() == expected && in.read() < 0);
            return false;
        } catch (EOFException e) {
            throw refusal("it is truncated or damaged: it ends in the middle, after " + records + " records");
        } catch (IOException e) {
            throw refusal(FileErrors.reason(e));
        }
    }

    Instant taken() {
        return taken;
    }

    String table() {
        return table;
    }

    Row row() {
        return row;
    }

    @Override
    public void close() {
        Uncheck.run(in::close);
    }

    private void readHeader() throws IOException {
        if (!Arrays.equals(in.readNBytes(SnapshotFormat.MAGIC.length), SnapshotFormat.MAGIC)) {
            throw refusal("it is not a ReachBench snapshot");
        }
        int version = in.readInt();
        if (version != SnapshotFormat.VERSION) {
            throw refusal("it has format " + version + ", and this release reads " + SnapshotFormat.VERSION);
        }
        taken = Instant.ofEpochMilli(in.readLong());
    }

    private void readRecord() throws IOException {
        string(row.clearFields().key());
        int fields = in.readInt();
        require(fields >= 0 && fields <= roomLeft / SnapshotFormat.FIELD_OVERHEAD_BYTES);
        roomLeft -= fields * SnapshotFormat.FIELD_OVERHEAD_BYTES;
        for (int i = 0; i < fields; i++) {
            string(row.add(string(name).toString()));
        }
        records++;
    }

    private Bytes string(Bytes into) throws IOException {
        int length = in.readInt();
        require(length >= 0 && length <= roomLeft);
        roomLeft -= length;
        in.readFully(into.resize(length), 0, length);
        return into;
    }

    private void require(boolean sound) {
        if (!sound) {
            throw refusal("it is damaged");
        }
    }

    private BadInputException refusal(String cause) {
        return new BadInputException("cannot read the snapshot " + file + ": " + cause);
    }
}
