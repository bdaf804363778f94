package io.reachbench.bindings.replicated;

import io.reachbench.api.Bytes;
import io.reachbench.protocol.BigEndian;
import io.reachbench.protocol.rack.Packet;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * A group's entries as of one log index: {@code RBRS} and the format's number (4 bytes each), then each key's and value's
 * length (4 each) and bytes, then -1 (4) and the CRC-32C of all before it (4).
 */
final class SnapshotFile {
    private static final int MAGIC = 0x52425253;
    private static final int FORMAT = 1;
    private static final int END = -1;
    private static final int MAX_BYTES = 2 * Packet.MAX_RECORD_BYTES;
    private static final int BUFFER_BYTES = 1 << 16;

    private SnapshotFile() {}

    /** Writes a new file. It is whole only after {@link #finish}. */
    static final class Writer implements AutoCloseable {
        private final FileOutputStream file;
        private final CRC32C crc = new CRC32C();
        private final DataOutputStream out;

        Writer(Path path) throws IOException {
            file = new FileOutputStream(path.toFile());
            out = new DataOutputStream(new CheckedOutputStream(new BufferedOutputStream(file, BUFFER_BYTES), crc));
            out.writeInt(MAGIC);
            out.writeInt(FORMAT);
        }

        void write(Bytes page) throws IOException {
            out.write(page.array(), 0, page.length());
        }

        void finish() throws IOException {
            out.writeInt(END);
            out.writeInt((int) crc.getValue());
            out.flush();
            file.getFD().sync();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    static void append(Bytes page, Bytes key, Bytes value) {
        int at = page.length();
        BigEndian.putInt(page.resize(at + 2 * Integer.BYTES), at, key.length());
        BigEndian.putInt(page.array(), at + Integer.BYTES, value.length());
        page.append(key).append(value);
    }

    /** Checks the whole file, and only then hands its entries over. */
    static void read(Path path, BiConsumer<Bytes, Bytes> entries) throws IOException {
        pass(path, (key, value) -> {});
        pass(path, entries);
    }

    private static void pass(Path path, BiConsumer<Bytes, Bytes> entries) throws IOException {
        CRC32C crc = new CRC32C();
        try (InputStream file = Files.newInputStream(path)) {
            DataInputStream in =
                    new DataInputStream(new CheckedInputStream(new BufferedInputStream(file, BUFFER_BYTES), crc));
            if (in.readInt() != MAGIC || in.readInt() != FORMAT) {
                throw new IOException(
                        path + " is not a snapshot in format " + FORMAT + ". A later release may have written it");
            }
            Bytes key = new Bytes();
            Bytes value = new Bytes();
            for (int keyLength = in.readInt(); keyLength != END; keyLength = in.readInt()) {
                int valueLength = in.readInt();
                if (Math.min(keyLength, valueLength) < 0 || Math.max(keyLength, valueLength) > MAX_BYTES) {
                    throw new IOException(path + " is damaged");
                }
                in.readFully(key.resize(keyLength), 0, keyLength);
                in.readFully(value.resize(valueLength), 0, valueLength);
                entries.accept(key, value);
            }
            if ((int) crc.getValue() != in.readInt() || in.read() >= 0) {
                throw new IOException(path + " is damaged");
            }
        } catch (EOFException e) {
            throw new IOException(path + " is cut short");
        }
    }
}
