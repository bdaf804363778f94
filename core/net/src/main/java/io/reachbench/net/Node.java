package io.reachbench.net;

/** Protocol logic behind one address. One thread calls it, and it never waits for the network. */
public interface Node {
    /** What {@link #tick} returns when only a datagram can give the node work. */
    long NEVER = Long.MAX_VALUE;

    /**
     * Takes one datagram, which may be anything at all. It is the first {@code length} bytes of an array that has room
     * for {@link Transport#MAX_DATAGRAM} bytes and is lent for this call. The node may change it.
     */
    void receive(long from, byte[] datagram, int length);

    /**
     * Does the work that is due. Called once at the start, after each burst of datagrams, and when the time it last
     * returned has come.
     *
     * @return the {@link Clock} time of its next work, or {@link #NEVER}
     */
    long tick();

    /** Releases what it holds. Called after its last tick, and only for a node whose owner shuts down in order. */
    default void close() {}
}
