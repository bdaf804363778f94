/**
 * Runs nodes on real UDP sockets. A {@link io.reachbench.net.udp.Loop} belongs to one thread, serves any number of
 * {@link io.reachbench.net.udp.Endpoint}s and sleeps when it has no work: open it, bind an endpoint, have that serve a
 * node, and poll. {@code LoopThread} gives a loop a thread of its own. If a node throws, so does the poll: that node is
 * never called again and its unsent datagrams are dropped, while the others go on.
 *
 * <p>Speed comes from moving many datagrams per system call: see {@code docs/internals/transport.md}.
 */
package io.reachbench.net.udp;
