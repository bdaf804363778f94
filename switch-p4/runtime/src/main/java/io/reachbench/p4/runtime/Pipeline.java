package io.reachbench.p4.runtime;

import java.util.List;

/** One running copy of a program, for use by one thread at a time. */
public interface Pipeline {
    /** Runs a packet, and every copy the program makes of it, to completion. The frame is not changed. */
    void process(int port, byte[] frame, int length, Output output);

    /**
     * Finds a table by its fully qualified name or by a unique dotted suffix of it.
     *
     * @throws IllegalArgumentException if the name fits no table, or several
     */
    Table table(String name);

    /** Sends the clones of a mirroring session to a port. Clones of a session that was never set are dropped. */
    void mirror(int session, int port);

    /** Sets the copies made of a packet whose {@code mcast_grp} is this group. A group that was never set makes none. */
    void multicast(int group, List<Replica> replicas);

    /**
     * Reads one cell of a {@code counter}, which is named as a table is.
     *
     * @throws IllegalArgumentException if there is no such counter or cell
     */
    Count counter(String name, int index);

    /** One copy of a multicast packet: its port, and the {@code egress_rid} that egress sees. */
    record Replica(int port, int id) {}

    /** What a counter's cell has seen. */
    record Count(long packets, long bytes) {}
}
