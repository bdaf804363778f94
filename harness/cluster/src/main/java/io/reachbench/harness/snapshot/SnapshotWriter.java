package io.reachbench.harness.snapshot;

import io.reachbench.api.BadInputException;
import io.reachbench.api.Bytes;
import io.reachbench.api.Row;
import io.reachbench.api.RunFailedException;
import io.reachbench.files.AtomicFiles;
import io.reachbench.harness.output.EarlierFiles;
import io.reachbench.protocol.SnapshotSink;
import io.reachbench.text.FileErrors;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** Streams a snapshot into a temporary file, which takes the target's place only once it is whole and on the disk. */
public final class SnapshotWriter implements SnapshotSink, AutoCloseable {
    private final Path target;
    private final Path temporary;
    private final EarlierFiles earlier;
    private final FileChannel channel;
    private final CRC32C checksum = new CRC32C();
    private final DataOutputStream out;
    private @Nullable String table;
    private long records;
    private boolean ended;

    /** Throws {@link BadInputException} if the file cannot be made, or would replace something that is no snapshot. */
    public SnapshotWriter(Path target, Consumer<String> notes) {
        earlier = new EarlierFiles(notes);
        this.target = target;
        if (Files.exists(target) && !SnapshotReader.looksLikeOne(target)) {
            throw new BadInputException(target + " exists and is not a snapshot, so it will not be replaced");
        }
        temporary = Path.of(
                target + "." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".partial");
        try {
            // It holds the whole store, which other users could not read from the cluster.
            channel = FileChannel.open(
                    temporary,
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (IOException e) {
            throw new BadInputException("cannot write " + target + ": " + FileErrors.reason(e), e);
        }
        out = new DataOutputStream(new BufferedOutputStream(
                new CheckedOutputStream(Channels.newOutputStream(channel), checksum), SnapshotFormat.BUFFER_BYTES));
    }

    @Override
    public void taken() {
        write(() -> {
            out.write(SnapshotFormat.MAGIC);
            out.writeInt(SnapshotFormat.VERSION);
            out.writeLong(System.currentTimeMillis());
        });
    }

    @Override
    public void record(String ofTable, Row row) {
        write(() -> {
            if (!ofTable.equals(table)) {
                table = ofTable;
                out.write(SnapshotFormat.TABLE);
                string(Bytes.of(ofTable));
            }
            out.write(SnapshotFormat.RECORD);
            string(row.key());
            out.writeInt(row.fieldCount());
            for (int i = 0; i < row.fieldCount(); i++) {
                string(Bytes.of(row.name(i)));
                string(row.value(i));
            }
            records++;
        });
    }

    @Override
    public void ended() {
        ended = true;
    }

    @Override
    public void failed(String cause) {
        throw new RunFailedException("the snapshot was not saved: " + cause);
    }

    /** Puts the file in place, and returns how many records it has. Call it once the cluster has released the snapshot. */
    public long commit() {
        if (!ended) {
            failed("it was not read to its end");
        }
        write(() -> {
            out.write(SnapshotFormat.END);
            out.writeLong(records);
            out.flush();
            out.writeInt((int) checksum.getValue());
            out.flush();
            channel.force(true);
            earlier.keep(target);
            AtomicFiles.rename(temporary, target);
        });
        return records;
    }

    /** Removes the temporary file, unless it was committed. */
    @Override
    public void close() {
        write(() -> {
            channel.close();
            Files.deleteIfExists(temporary);
        });
    }

    private void string(Bytes bytes) throws IOException {
        out.writeInt(bytes.length());
        out.write(bytes.array(), 0, bytes.length());
    }

    private void write(IORunnable write) {
        try {
            write.run();
        } catch (IOException e) {
            throw new RunFailedException("cannot write " + target + ": " + FileErrors.reason(e), e);
        }
    }
}
