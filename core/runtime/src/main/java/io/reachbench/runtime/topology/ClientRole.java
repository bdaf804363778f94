package io.reachbench.runtime.topology;

import io.reachbench.api.BadInputException;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.client.request.ClientNode;
import io.reachbench.client.request.ClientSize;
import io.reachbench.net.Environment;
import java.util.function.Consumer;

/** The client of a system: one {@link ClientNode} for each client thread. */
public interface ClientRole {
    /** What the kernel charges a socket buffer for one full datagram. */
    int BUFFER_BYTES_PER_DATAGRAM = 2304;

    /** @param records where it keeps the records of writes that the servers may lack */
    ClientNode start(AddressBook addresses, ClientSize size, RecordStore records, Environment environment);

    /** The size of a client on a real socket, whose thread keeps up to {@code window} operations outstanding. */
    ClientSize size(int window, int datagrams);

    /** Where its requests go first, which decides the local address that it binds. */
    long peer(AddressBook addresses);

    /** The window to use when the user sets none. */
    int preferredWindow(long receiveBufferBytes);

    /** After how many operations it sends. If a whole window left at once, the roles would take turns to idle. */
    int flushAt(int window);

    /** Whether it ever has records to keep, and so needs a file for them. */
    default boolean keepsRecords() {
        return false;
    }

    /** Throws {@link BadInputException} if the system cannot serve so many client threads. */
    void check();

    default void warnOfSmallBuffers(long receiveBufferBytes, Consumer<String> warnings) {}
}
