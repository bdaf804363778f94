/** A clock and a network in virtual time, on which the nodes of {@code io.reachbench.net} run unchanged from a seed. */
package io.reachbench.net.sim;
