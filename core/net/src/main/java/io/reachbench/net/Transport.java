package io.reachbench.net;

/** Sends datagrams, which may be lost, repeated, delayed or reordered. */
public interface Transport {
    /** The UDP payload that fits a 1,500-byte MTU. Nothing longer is sent or received. */
    int MAX_DATAGRAM = 1472;

    /** Copies the bytes and sends them to an {@link Address}, at the latest after the node's next tick. */
    void send(long to, byte[] data, int offset, int length);

    /** A hint to send what is queued now, without waiting for the rest of a long burst. */
    default void flush() {}

    /** Has the sender's node ticked soon, for work that ended elsewhere. On a real socket any thread may call this. */
    default void wake() {}
}
