/**
 * The interfaces between protocol logic and the network. A {@link io.reachbench.net.Node} is given a {@link
 * io.reachbench.net.Clock} and a {@link io.reachbench.net.Transport}, so the same class runs on real sockets and in a
 * seeded simulation.
 */
package io.reachbench.net;
