/**
 * Runs nodes on real UDP sockets. A {@link io.reachbench.net.udp.Loop} belongs to one thread and serves any number of
 * {@link io.reachbench.net.udp.Endpoint}s. Speed comes from moving many datagrams per system call: see {@code
 * docs/internals/transport.md}.
 */
package io.reachbench.net.udp;
