package io.reachbench.server.wal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.sun.nio.file.ExtendedOpenOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real file. Direct I/O does not empty the disk's own cache, so it is forced like any other. */
record DiskFile(FileChannel channel, boolean isDirect) implements LogFile {
    static Opener opener(boolean tryDirect) {
        return file -> {
            try {
                Path folder = file.resolveSibling(".");
                if (tryDirect
                        && SegmentFormat.BLOCK % Files.getFileStore(folder).getBlockSize() == 0) {
                    return new DiskFile(FileChannel.open(file, CREATE, WRITE, ExtendedOpenOption.DIRECT), true);
                }
            } catch (IOException | UnsupportedOperationException e) {
                // This file system has no direct I/O. Any other cause comes up again below.
            }
            return new DiskFile(FileChannel.open(file, CREATE, WRITE), false);
        };
    }

    @Override
    public void write(ByteBuffer blocks, long position) throws IOException {
        for (long at = position; blocks.hasRemaining(); ) {
            at += channel.write(blocks, at);
        }
    }

    @Override
    public void force() throws IOException {
        channel.force(false);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
