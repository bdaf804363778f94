package io.reachbench.harness.simulation.replay;

import io.reachbench.harness.simulation.DatagramQueue;
import io.reachbench.harness.simulation.RackModel;
import io.reachbench.runtime.sim.ServerModel;
import java.nio.file.Path;

/**
 * The datagrams that reached one server, in bursts, in a file of {@link DatagramQueue}s.
 *
 * @param logic makes a server that answers them as the recorded one did, if its randomness has {@code seed}
 */
record Recording(
        RackModel steady,
        Survey survey,
        int server,
        Path file,
        long bursts,
        ReplayLength length,
        ServerModel.Logic logic,
        long seed) {}
