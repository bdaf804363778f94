package io.reachbench.bindings.replicated;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import org.apache.ratis.proto.RaftProtos.FileChunkProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.util.MD5FileUtil;

/**
 * Writes the pieces of a leader's snapshot to a file, and forces them. Ratis 3.2.2 would write them without forcing, and
 * then delete the older snapshots and the log, with no call in between from which to force them.
 */
final class ReceivedSnapshot {
    private final Path temporary;
    private final MessageDigest digest = MD5FileUtil.newMD5();
    private String transfer = "";
    private long bytes;

    ReceivedSnapshot(Path temporary) {
        this.temporary = temporary;
    }

    Path file() {
        return temporary;
    }

    /**
     * Returns true once the file is whole and on the disk.
     *
     * @throws IllegalStateException if the piece does not fit the ones before. The leader then starts again
     */
    boolean add(SnapshotChunkProto piece) throws IOException {
        for (FileChunkProto chunk : piece.getFileChunksList()) {
            if (chunk.getOffset() == 0) {
                Files.deleteIfExists(temporary);
                transfer = piece.getRequestId();
                bytes = 0;
                digest.reset();
            }
            if (!transfer.equals(piece.getRequestId()) || chunk.getOffset() != bytes) {
                throw new IllegalStateException("a piece of the snapshot is out of order");
            }
            append(chunk);
            if (chunk.getDone()) {
                transfer = "";
                if (!MessageDigest.isEqual(
                        digest.digest(), chunk.getFileDigest().toByteArray())) {
                    throw new IllegalStateException("the snapshot was damaged on its way");
                }
                return true;
            }
        }
        return false;
    }

    /** Each piece is forced, because the leader would not wait for one force of a large file. */
    private void append(FileChunkProto chunk) throws IOException {
        try (FileChannel file = FileChannel.open(temporary, CREATE, APPEND)) {
            chunk.getData().writeTo(Channels.newOutputStream(file));
            file.force(true);
        }
        digest.update(chunk.getData().asReadOnlyByteBuffer());
        bytes += chunk.getData().size();
    }
}
