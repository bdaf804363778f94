package io.reachbench.runtime.sim;

import io.reachbench.api.Engine;
import io.reachbench.net.Environment;
import io.reachbench.net.Node;
import io.reachbench.net.sim.Simulation;

/** The machine under each server of a simulation: its engine, and the time that its work takes. */
public interface ServerModel {
    /** Makes one server's production logic. */
    interface Logic {
        Node create(Environment environment, Engine engine);
    }

    /** Returns the node to put behind the server's socket. It is called again after each crash. */
    Node start(int server, Simulation.Socket socket, Logic logic);
}
