package io.reachbench.bindings.tcp;

import io.netty.handler.ssl.SslContext;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a store's servers.
 *
 * @param store what messages call it
 * @param timeoutMillis how long a server may take to accept, or stay silent while a request waits. 0 is for ever
 * @param timeoutProperty the property that sets that
 */
public record TcpOptions(String store, @Nullable SslContext tls, int timeoutMillis, String timeoutProperty) {
    /** The most that one reply may hold. */
    public static final int MAX_REPLY_BYTES = 64 << 20;

    /** The requests that leave together. The server can start on them while the client builds the rest of its window. */
    public static final int BATCH = 64;

    private static final int MAX_CONNECTIONS = 16;

    /**
     * How many connections a session opens to each server: one for each batch in its window. On a single one, the
     * server and the client would take turns, and a server with several threads would use one.
     */
    public static int connections(int window, int servers) {
        return Math.max(1, Math.min(MAX_CONNECTIONS, window / BATCH / servers));
    }
}
