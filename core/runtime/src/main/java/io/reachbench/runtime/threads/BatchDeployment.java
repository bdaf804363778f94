package io.reachbench.runtime.threads;

import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.api.Settings;
import io.reachbench.client.batch.BatchClient;
import io.reachbench.client.batch.Routes;
import io.reachbench.client.driver.DriverSettings;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The clients' side of servers that take batches.
 *
 * @param roles those that run in this process, and stop with it
 * @param moreFacts of the system's own
 */
public record BatchDeployment(
        ServerStorage storage,
        Host host,
        CoreMap cores,
        Routes routes,
        List<Role> roles,
        Supplier<Map<String, String>> moreFacts)
        implements Deployment {
    @Override
    public Session connect(int thread, int window) {
        return new BatchSession(storage, host, routes, cores.client(thread), window);
    }

    /** Enough for several full batches at every partition, if the heap can hold that many. */
    @Override
    public int preferredWindow() {
        Settings settings = storage.settings();
        long batches = Math.max(16, 2L * routes.partitions());
        long all = Math.min(batches * settings.get(BatchClient.BATCH), storage.maxOutstanding());
        return (int) Math.min(DriverSettings.MAX_WINDOW, Math.max(2, all / settings.get(DriverSettings.THREADS)));
    }

    @Override
    public Map<String, String> facts() {
        long buffer =
                ClientSocket.receiveBufferBytes(host.udp(), routes.addresses().get(0));
        Map<String, String> facts = host.facts(cores, !roles.isEmpty(), buffer);
        facts.putAll(moreFacts.get());
        return facts;
    }

    @Override
    public void close() {
        host.close();
    }
}
