package io.reachbench.api;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a {@link Design.Controller} can do during its epoch. Nothing here waits. Table changes are applied in order, and
 * everything is repeated until it is answered. At most 65,536 calls may be unanswered.
 */
public interface ControlPlane {
    /** The port at which all hosts are. */
    int HOST_PORT = 0;

    /** A frame that leaves by this port comes back in by it. */
    int RECIRCULATION_PORT = 68;

    /** The lowest op code that is free for a design. The highest is 255. */
    int FIRST_OP = 64;

    /** In the order of their numbers. */
    List<InetSocketAddress> servers();

    /** Adds an entry to a table whose key fields are all exact. Numbers are unsigned. */
    void add(String table, long[] key, String action, long... arguments);

    void remove(String table, long[] key);

    void setDefault(String table, String action, long... arguments);

    /** Has a multicast group make one copy for each of these ports. A copy's {@code egress_rid} is its place, from 0. */
    void multicast(int group, int... ports);

    /**
     * Sends a packet through the program, which may get it more than once. It names the slot, its generation and the
     * last cut. {@code answer} is given the design's header of the first reply.
     */
    void ask(int op, int slot, byte[] header, Consumer<ByteBuffer> answer);

    /** Stores a server's copy of a slot's key at the key's home, unless that has a newer record or there is no copy. */
    void bringHome(int slot, int server, Runnable then);

    /** Runs a task after each period, of at least a millisecond. */
    void every(Duration period, Runnable task);
}
