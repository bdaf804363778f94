package io.reachbench.client.trace;

import io.reachbench.api.TraceFormat;
import io.reachbench.api.TraceRequest;
import java.io.Closeable;
import java.io.IOException;

/** The rows or records of an open trace. */
interface RequestSource extends Closeable {
    /** Returns false at the end. Throws {@link IllegalArgumentException}, with the cause, for one that is wrong. */
    boolean next(TraceRequest request) throws IOException;

    /** What follows the file's name in a message about the last one, as in {@code :12}. */
    String position();

    TraceFormat format();
}
