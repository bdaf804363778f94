package io.reachbench.harness.simulation;

import io.reachbench.runtime.sim.ServerModel;

/** Watches one simulated server. */
public interface ServerTap {
    ServerTap NONE = new ServerTap() {};

    /** The server has started. {@code logic} makes one that answers the same, if its randomness has that seed. */
    default void started(ServerModel.Logic logic, long seed) {}

    /** A datagram has reached its socket at that virtual time. */
    default void arrived(long nanos, long from, byte[] datagram, int length) {}

    /** It has begun a burst of about so many requests. */
    default void burstBegan(int requests) {}
}
