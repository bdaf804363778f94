package io.reachbench.runtime.topology;

import io.reachbench.api.BadInputException;
import io.reachbench.client.batch.BatchClient;
import io.reachbench.client.batch.Routes;
import io.reachbench.client.driver.DriverSettings;
import io.reachbench.client.rack.RecordStore;
import io.reachbench.client.request.ClientNode;
import io.reachbench.client.request.ClientSize;
import io.reachbench.net.Environment;
import io.reachbench.server.batch.Sessions;
import java.util.List;
import java.util.function.Function;

/** A client that sends batches straight to the servers. */
public record BatchClientRole(ServerStorage storage, int partitions, Function<List<Long>, Routes> routes)
        implements ClientRole {

    private static final int FLUSHES_PER_WINDOW = 4;

    @Override
    public ClientNode start(AddressBook addresses, ClientSize size, RecordStore records, Environment environment) {
        return new BatchClient(
                storage.settings(),
                routes.apply(addresses.servers()),
                storage.dataset().fieldNames(),
                size,
                environment);
    }

    /** All client threads send to the same servers, so they share the room in those buffers. */
    @Override
    public ClientSize size(int window, int datagrams) {
        return new ClientSize(window, Math.max(1, datagrams / threads()), storage.recordBytes());
    }

    @Override
    public long peer(AddressBook addresses) {
        return addresses.server(0);
    }

    /** Enough for several full batches at every partition, if the heap can hold that many. */
    @Override
    public int preferredWindow(long receiveBufferBytes) {
        long all = Math.min(Math.max(16, 2L * partitions) * batch(), storage.maxOutstanding());
        return (int) Math.min(DriverSettings.MAX_WINDOW, Math.max(2, all / threads()));
    }

    @Override
    public int flushAt(int window) {
        return Math.max(window / FLUSHES_PER_WINDOW, batch() * partitions);
    }

    /** More threads than sessions would keep ending each other's. */
    @Override
    public void check() {
        if (threads() > Sessions.MAX_OPEN) {
            throw new BadInputException(storage.settings().describe(DriverSettings.THREADS) + ": a server keeps "
                    + Sessions.MAX_OPEN + " sessions, one for each thread. Raise window instead");
        }
    }

    private int threads() {
        return storage.settings().get(DriverSettings.THREADS);
    }

    private int batch() {
        return storage.settings().get(BatchClient.BATCH);
    }
}
