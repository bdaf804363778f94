package io.reachbench.bindings.tcp;

import io.reachbench.api.Deployment;
import io.reachbench.api.Role;
import io.reachbench.api.Session;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Servers that another program runs, so that there is nothing to start or stop.
 *
 * @param sessions opens one for a window
 * @param afterRun is called once the sessions have closed
 */
public record TcpDeployment(
        IntFunction<Session> sessions, ServerLoads loads, Map<String, String> facts, Runnable afterRun)
        implements Deployment {
    /** Enough that the server always has requests to read while the client handles replies. */
    private static final int PREFERRED_WINDOW = 256;

    @Override
    public Session connect(int thread, int window) {
        return sessions.apply(window);
    }

    @Override
    public int preferredWindow() {
        return PREFERRED_WINDOW;
    }

    @Override
    public List<Role> roles() {
        return loads.roles();
    }

    @Override
    public void close() {
        afterRun.run();
    }
}
