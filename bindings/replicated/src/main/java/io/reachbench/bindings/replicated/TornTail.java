package io.reachbench.bindings.replicated;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.ratis.server.raftlog.segmented.SegmentedRaftLogFormat;

/**
 * Cuts off the entry that a crash left half written. Ratis 3.2.2 fills a segment with zeros in advance, and then takes
 * such an entry for damage (RATIS-1879). It was never forced, so this replica never acknowledged it.
 *
 * <p>After a segment's header, each entry is its length as a varint, a protobuf message, and the CRC-32C of both.
 */
final class TornTail {
    private static final int MAX_VARINT_BYTES = 4;

    /** A message starts with field 1, the term, which is never 0. Testing for it spares nearly all checksums. */
    private static final byte TERM_TAG = 0x08;

    private TornTail() {}

    /**
     * Looks only at the open segment, since the others were forced before they were closed.
     *
     * @throws IOException if a whole entry follows the broken one, which is damage and not a torn write
     */
    static void cut(Path segments, Consumer<String> log) throws IOException {
        if (!Files.isDirectory(segments)) {
            return;
        }
        try (DirectoryStream<Path> open = Files.newDirectoryStream(segments, "log_inprogress_*")) {
            for (Path segment : open) {
                byte[] content = Files.readAllBytes(segment);
                int whole = wholeBytes(content, segment);
                if (whole < content.length) {
                    try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                        file.truncate(whole).force(true);
                    }
                    log.accept("The last entry in " + segment + " was torn by a crash, and has been cut off.");
                }
            }
        }
    }

    /** How much of the segment to keep: all of it, unless it ends in a torn entry. */
    static int wholeBytes(byte[] content, Path segment) throws IOException {
        int end = SegmentedRaftLogFormat.getHeaderLength();
        for (int next = endOfEntry(content, end); next > 0; next = endOfEntry(content, end)) {
            end = next;
        }
        boolean torn = false;
        for (int at = end; at < content.length; at++) {
            if (content[at] != 0) {
                torn = true;
                if (endOfEntry(content, at) > 0) {
                    throw new IOException(
                            segment + " is damaged at byte " + end + ", and has whole entries after that");
                }
            }
        }
        return torn ? end : content.length;
    }

    /** 0 unless a whole entry starts there. */
    private static int endOfEntry(byte[] content, int start) {
        int length = 0;
        int at = start;
        do {
            if (at >= content.length || at - start == MAX_VARINT_BYTES) {
                return 0;
            }
            length |= (content[at] & 0x7F) << (7 * (at - start));
        } while (content[at++] < 0);
        if (length == 0 || length > content.length - at - Integer.BYTES || content[at] != TERM_TAG) {
            return 0;
        }
        int checksumAt = at + length;
        CRC32C crc = new CRC32C();
        crc.update(content, start, checksumAt - start);
        return (int) crc.getValue() == ByteBuffer.wrap(content).getInt(checksumAt) ? checksumAt + Integer.BYTES : 0;
    }
}
