package io.reachbench.api;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * A layout of trace files. Register one for {@link java.util.ServiceLoader}, or put its class in a directory of {@code
 * -cp}. The harness decompresses the file, splits text into cells, and adds the position to every refusal.
 */
public interface TraceFormat {
    /** What {@code trace.format} calls it, in lower case. A file whose name holds that of a binary format is taken to be in it. */
    String name();

    /** Fills in a request. It throws {@link IllegalArgumentException}, with the cause, to refuse a row or a record. */
    interface Parser<T> {
        void parse(T from, TraceRequest request);
    }

    /** Rows of cells, with commas, semicolons or tabs between them. */
    interface Text extends TraceFormat {
        /**
         * The parser for the rows below this line, if it is a header of this format.
         *
         * @param columns its cells in lower case, with only their letters and digits
         */
        Optional<Parser<TraceRow>> withHeader(List<String> columns);

        /** Whether a header that it takes shows this format, and not just any table of requests. */
        default boolean isTypical(List<String> columns) {
            return true;
        }

        /** The parser for a file without a header, if the format allows that. */
        default Optional<Parser<TraceRow>> withoutHeader() {
            return Optional.empty();
        }
    }

    /** Records of one size. The buffer's position is at the record's start, and its order is little-endian. */
    interface Binary extends TraceFormat, Parser<ByteBuffer> {
        int recordBytes();
    }
}
