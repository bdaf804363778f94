package io.reachbench.p4.runtime;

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
}
