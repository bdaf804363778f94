package io.reachbench.server.wal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A file that the log writes. Tests put one here that loses what was not forced, which no killed process does. */
interface LogFile extends Closeable {
    /** Opens a file for writing, and creates it if it is new. */
    interface Opener {
        LogFile open(Path file) throws IOException;
    }

    /** Writes all of {@code blocks}. Its address and length, and the position, are multiples of {@link SegmentFormat#BLOCK}. */
    void write(ByteBuffer blocks, long position) throws IOException;

    void force() throws IOException;

    /** Whether writes bypass the page cache. */
    boolean isDirect();
}
