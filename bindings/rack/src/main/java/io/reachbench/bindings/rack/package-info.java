/**
 * The bindings that put a P4 switch between the clients and the servers. They differ only in the program. This package
 * wires the roles to sockets, threads and cores, and holds no protocol logic.
 */
package io.reachbench.bindings.rack;
