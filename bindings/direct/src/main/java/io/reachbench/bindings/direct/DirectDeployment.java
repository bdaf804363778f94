package io.reachbench.bindings.direct;

import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import io.reachbench.bindings.hosting.ClientSocket;
import io.reachbench.bindings.hosting.Host;
import io.reachbench.bindings.hosting.Storage;
import java.util.List;
import java.util.Map;

/** The clients' side of some servers. {@code roles} are those that run in this process, and stop with it. */
record DirectDeployment(Storage storage, Host host, List<Long> servers, List<Role> roles) implements Deployment {
    @Override
    public Session connect(int thread, int window) {
        return new BatchSession(storage, host, servers, Direct.cores(storage).client(thread), window);
    }

    @Override
    public int preferredWindow() {
        return BatchSession.preferredWindow(storage);
    }

    @Override
    public Map<String, String> facts() {
        return host.facts(
                Direct.cores(storage), !roles.isEmpty(), ClientSocket.receiveBufferBytes(host.udp(), servers.get(0)));
    }

    @Override
    public void close() {
        host.close();
    }
}
